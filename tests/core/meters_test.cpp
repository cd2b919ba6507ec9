#include "meters/meters.hpp"

#include <gmock/gmock.h>

#include <memory>
#include <string>

namespace paceline::detail {
namespace {

// Writes its name to a log when it starts and stops, and reads 12 units a sample.
class LoggingMeter : public Meter {
 public:
  LoggingMeter(const char* name, std::string& log) : name_(name), log_(&log) {}

  void start() override { *log_ += std::string("<") + name_; }
  void stop() override { *log_ += std::string(name_) + ">"; }
  std::vector<Reading> readings(double calls) const override {
    return {{name_, "J", Better::higher, 12 / calls}};
  }

 private:
  const char* name_;
  std::string* log_;
};

class MetersTest : public testing::Test {
 protected:
  Meters meters{Options(Request({"open"})), nullptr};
  std::string log;
};

TEST_F(MetersTest, TheyStopInTheReverseOrderOfStarting) {
  meters.add(std::make_unique<LoggingMeter>("a", log));
  meters.add(std::make_unique<LoggingMeter>("b", log));
  meters.start();
  meters.stop();
  EXPECT_EQ(log, "<a<bb>a>");
}

TEST_F(MetersTest, EachSampleAddsAValueToAMetricThatDescribesItself) {
  meters.add(std::make_unique<LoggingMeter>("a", log));
  MetricList metrics;
  meters.read(4, metrics);
  meters.read(6, metrics);
  EXPECT_THAT(metrics.json(),
              testing::HasSubstr(R"({"name":"a","unit":"J","better":"higher","samples":[3,2]})"));
}

}  // namespace
}  // namespace paceline::detail
