#include "net/http.hpp"

#include "model/error.hpp"
#include "net/curl_handle.hpp"

namespace paceline {
namespace {

constexpr std::size_t largest_reply = std::size_t{32} << 20;

std::size_t on_reply_bytes(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  std::string& body = static_cast<HttpReply*>(state)->body;
  return body.append(bytes, count).size() <= largest_reply ? count : 0;
}

std::size_t on_reply_header(char* bytes, std::size_t /*one*/, std::size_t count, void* state) {
  Settings& headers = static_cast<HttpReply*>(state)->headers;
  const std::string_view line(bytes, count);
  const std::size_t colon = line.find(':');
  if (line.starts_with("HTTP/")) headers.clear();  // those of a redirect
  if (colon != std::string_view::npos)
    headers[lower_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
  return count;
}

}  // namespace

HttpReply send_request(const HttpRequest& request) {
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(
      curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const std::string& header : request.headers)
    curl_slist_append(headers.get(), header.c_str());

  HttpReply reply;
  CurlHandle curl(request.url);
  curl.set(CURLOPT_PROTOCOLS_STR, "http,https");
  curl.set(CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl.set(CURLOPT_HTTPHEADER, headers.get());
  curl.set(CURLOPT_POSTREDIR, long{CURL_REDIR_POST_ALL});
  if (!request.body.empty()) curl.set(CURLOPT_POSTFIELDS, request.body.c_str());
  curl.set(CURLOPT_WRITEFUNCTION, on_reply_bytes);
  curl.set(CURLOPT_WRITEDATA, &reply);
  curl.set(CURLOPT_HEADERFUNCTION, on_reply_header);
  curl.set(CURLOPT_HEADERDATA, &reply);
  const std::string failure = curl.perform({});
  if (reply.body.size() > largest_reply) {
    throw UserError("the reply from {} is over {} MiB; check that address", request.url,
                    largest_reply >> 20);
  }
  if (!failure.empty()) return {.body = failure};
  reply.status = curl.status();
  return reply;
}

}  // namespace paceline
