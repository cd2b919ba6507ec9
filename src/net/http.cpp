#include "net/http.hpp"

#include "model/error.hpp"
#include "net/curl_handle.hpp"

namespace paceline {
namespace {

constexpr std::size_t largest_reply = std::size_t{32} << 20;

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
  const std::string failure = curl.perform(
      [&](std::string_view bytes) { return reply.body.append(bytes).size() <= largest_reply; });
  if (reply.body.size() > largest_reply) {
    throw UserError("the reply from {} is over {} MiB; check that address", request.url,
                    largest_reply >> 20);
  }
  if (!failure.empty()) return {.body = failure};
  reply.status = curl.status();
  reply.headers = curl.headers();
  return reply;
}

}  // namespace paceline
