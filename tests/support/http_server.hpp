// A web server on the loopback interface that lasts as long as one test.
#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <thread>

namespace paceline::test {

class HttpServer {
 public:
  HttpServer() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* any = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(socket_, any, size) != 0 || listen(socket_, 8) != 0 ||
        getsockname(socket_, any, &size) != 0) {
      throw std::runtime_error("cannot listen on the loopback interface");
    }
    port_ = ntohs(address.sin_port);
    setenv("no_proxy", "127.0.0.1", 1);
    thread_ = std::thread([this] { serve(); });
  }
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer() {
    shutdown(socket_, SHUT_RDWR);
    thread_.join();
    close(socket_);
  }

  std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(port_) + path;
  }

  // Each returns the URL. With `lingers`, the link stays open until the client leaves.
  std::string answer(const std::string& path, const std::string& response, bool lingers = false) {
    const std::lock_guard lock(mutex_);
    answers_[path] = {response, lingers};
    return url(path);
  }
  std::string offer(const std::string& path, const std::string& body) {
    return answer(path, head_for(body) + body);
  }
  std::string offer_half(const std::string& path, const std::string& body, bool lingers = false) {
    return answer(path, head_for(body) + body.substr(0, body.size() / 2), lingers);
  }

  // From now on it gets each whole request, and gives the response.
  void respond_with(std::function<std::string(const std::string&)> responder) {
    const std::lock_guard lock(mutex_);
    responder_ = std::move(responder);
  }

  int requests(const std::string& path) {
    const std::lock_guard lock(mutex_);
    return requests_[path];
  }

 private:
  struct Answer {
    std::string response = "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
    bool lingers = false;
  };

  static std::string head_for(const std::string& body) {
    return "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " +
           std::to_string(body.size()) + "\r\n\r\n";
  }

  Answer answer_to(const std::string& request) {
    const std::string path = request.substr(4, request.find(' ', 4) - 4);
    const std::lock_guard lock(mutex_);
    ++requests_[path];
    return responder_ ? Answer{responder_(request)} : answers_[path];
  }

  static bool is_whole(const std::string& request) {
    const std::size_t head_end = request.find("\r\n\r\n");
    if (head_end == std::string::npos) return false;
    const std::string field = "Content-Length: ";
    const std::size_t length = request.find(field);
    if (length > head_end) return true;
    return request.size() >= head_end + 4 + std::stoul(request.substr(length + field.size()));
  }

  void talk(int client) {
    std::string request;
    std::array<char, 1024> block{};
    while (!is_whole(request)) {
      const ssize_t count = read(client, block.data(), block.size());
      if (count <= 0) return;
      request.append(block.data(), count);
    }
    const auto [response, lingers] = answer_to(request);
    send(client, response.data(), response.size(), MSG_NOSIGNAL);
    if (lingers) recv(client, block.data(), 1, 0);
  }

  void serve() {
    for (int client = 0; (client = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      talk(client);
      close(client);
    }
  }

  int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  int port_ = 0;
  std::mutex mutex_;
  std::map<std::string, Answer> answers_;
  std::map<std::string, int> requests_;
  std::function<std::string(const std::string&)> responder_;
  std::thread thread_;
};

}  // namespace paceline::test
