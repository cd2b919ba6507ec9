#include "store/store.hpp"

#include <SQLiteCpp/Database.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "formats/result_json.hpp"
#include "support/sample_records.hpp"
#include "support/temp_dir.hpp"

namespace paceline {
namespace {

using test::timed_result;
using test::user_error_of;
using testing::ElementsAre;
using testing::HasSubstr;

Run dated_run(const std::string& name, const std::string& started = "") {
  return {{.name = name, .started = started}, {timed_result({"a", {}, "omp"}, 1)}};
}

Run load_run(Store& store, RunId id) {
  return std::get<Run>(store.load(id));
}

template <typename Work>
pid_t in_child(Work work) {
  const pid_t child = fork();
  if (child == 0) _exit(user_error_of(work) == "no error" ? 0 : 1);
  return child;
}

int wait_status(pid_t child) {
  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

class StoreTest : public testing::Test {
 protected:
  void execute(const char* sql) {
    SQLite::Database(file.string(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE).exec(sql);
  }

  void expect_refused_untouched(const char* advice) {
    const std::string before = read_file(file);
    EXPECT_THAT(user_error_of([&] { Store{file}.entries(); }), HasSubstr(advice));
    EXPECT_TRUE(read_file(file) == before);
  }

  test::TempDir folder;
  std::filesystem::path file = folder.path() / "store.db";
};

TEST_F(StoreTest, KeepsWholeRecords) {
  Store{file}.save(test::full_run());
  Store{file}.save(test::full_comparison());
  Store store(file);
  EXPECT_EQ(dump_json(load_run(store, 1)), dump_json(test::full_run()));
  EXPECT_EQ(dump_json(std::get<Comparison>(store.load(2))), dump_json(test::full_comparison()));
  const auto entries = store.entries();
  ASSERT_EQ(entries.size(), 2);
  EXPECT_TRUE(entries[0].is_comparison);
  EXPECT_EQ(entries[1].about.revision, "abc123-dirty");
  for (const RunEntry& entry : entries) {
    EXPECT_EQ(entry.cases, 2);
    EXPECT_EQ(entry.failures, 1);
  }
}

TEST_F(StoreTest, OthersSeeEachCaseAtOnceAndARepeatKeepsItsPlace) {
  Store writer(file);
  Store reader(file);
  const RunId id = writer.begin(dated_run("x"), "the request");
  Result result = timed_result({"z'; DROP TABLE cases; --", {}, "omp"}, 1);
  writer.add(id, result);
  writer.add(id, timed_result({"b", {}, "omp"}, 2));
  writer.add(id, timed_result(result.id, 3));
  result.machine = "other";
  writer.add(id, result);

  std::vector<double> values;
  for (const Result& each : load_run(reader, id).results) values.push_back(each.metrics[0].value);
  EXPECT_THAT(values, ElementsAre(3, 2, 1));
  EXPECT_EQ(reader.request(id), "the request");
  EXPECT_FALSE(load_run(reader, id).about.complete);
  writer.finish(id, dated_run("x"));
  EXPECT_TRUE(load_run(reader, id).about.complete);
  EXPECT_EQ(load_run(reader, id).results.size(), 3);
}

TEST_F(StoreTest, ABurstOfCasesIsCommittedInOrderWithoutAnotherCall) {
  Store reader(file);
  std::optional<Store> writer(std::in_place, file);
  const RunId id = writer->begin(dated_run("x"), "");
  const auto add_burst = [&](double value) {
    for (int n = 0; n < 100; ++n) writer->add(id, timed_result({"a", {{"n", n}}, "omp"}, value));
  };
  add_burst(1);
  for (int tries = 0; tries < 6000 && load_run(reader, id).results.size() < 100; ++tries) {
    usleep(10'000);
  }
  const auto last = [&] { return load_run(reader, id).results.at(99); };
  EXPECT_EQ(last().id.name(), (CaseId{"a", {{"n", 99}}, "omp"}).name());
  add_burst(2);
  Store::commit_added_cases();
  EXPECT_EQ(last().metrics.at(0).value, 2);
  add_burst(3);
  writer.reset();
  EXPECT_EQ(last().metrics.at(0).value, 3);
}

TEST_F(StoreTest, ACaseOfABurstThatCannotBeWrittenIsAnError) {
  Store store(file);
  const RunId id = store.begin(dated_run("x"), "");
  execute(
      "CREATE TRIGGER refuse BEFORE INSERT ON cases WHEN new.value = 99 "
      "BEGIN SELECT raise(FAIL, 'no room'); END");
  const auto fill = [&] {
    for (int n = 0; n < 100; ++n) store.add(id, timed_result({"a", {{"n", n}}, "omp"}, n));
    store.finish(id, dated_run("x"));
  };
  EXPECT_THAT(user_error_of(fill), HasSubstr("no room"));
  EXPECT_FALSE(load_run(store, id).about.complete);
}

TEST_F(StoreTest, ComparisonsAreWrittenCaseByCase) {
  Store store(file);
  const RunId id = store.begin(Comparison{}, "");
  store.add(id, test::judged_case("a", Verdict::unresolved, 1.01));
  store.add(id, test::judged_case("a", Verdict::slower, 1.05));
  EXPECT_THAT(user_error_of([&] { store.add(id, Result{}); }), HasSubstr("is a comparison"));
  store.finish(id, Comparison{.warnings = {"late"}});
  const auto loaded = std::get<Comparison>(store.load(id));
  ASSERT_EQ(loaded.cases.size(), 1);
  EXPECT_EQ(loaded.cases[0].verdict, Verdict::slower);
  EXPECT_THAT(loaded.warnings, ElementsAre("late"));
}

TEST_F(StoreTest, NamesCountBackByDateAndLastByArrival) {
  Store store(file);
  const RunId middle = store.save(dated_run("base", "2026-02-01T00:00:00Z"));
  const RunId newest = store.save(dated_run("base", "2026-01-31T23:00:00-02:00"));
  const RunId unnamed = store.save(dated_run(""));
  const RunId imported = store.save(dated_run("base", "2020-01-01T00:00:00Z"));
  EXPECT_EQ(store.find("base"), newest);
  EXPECT_EQ(store.find("base~1"), middle);
  EXPECT_EQ(store.find("last"), imported);
  EXPECT_EQ(store.find(std::to_string(unnamed)), unnamed);
  for (const char* none : {"", "~0", "base~3", "base~-1", "base~", "99", "99999999999999999999"}) {
    EXPECT_EQ(store.find(none), std::nullopt) << none;
  }
  std::vector<std::string> references;
  for (const RunEntry& entry : store.entries()) {
    references.push_back(entry.reference);
    EXPECT_EQ(store.resolve(entry.reference), entry.id);
  }
  EXPECT_THAT(references, ElementsAre("base~2", "last~1", "base", "base~1"));
  const auto history = store.history("base", 2);
  ASSERT_EQ(history.size(), 2);
  EXPECT_EQ(history[1].about.started, "2026-02-01T00:00:00Z");
  EXPECT_EQ(history[1].results.size(), 1);
}

TEST_F(StoreTest, AnUnknownReferenceGetsAdvice) {
  Store store(file);
  const auto error = [&](const char* text) { return user_error_of([&] { store.resolve(text); }); };
  EXPECT_THAT(error("last"), HasSubstr("none is stored yet"));
  store.save(dated_run("baseline"));
  store.save(dated_run("baseline"));
  EXPECT_THAT(error("basline"), HasSubstr("nearest names are baseline"));
  EXPECT_THAT(error("baseline~5"), HasSubstr("2 runs, and the oldest is baseline~1"));
  EXPECT_THAT(error("baseline~x"), HasSubstr("a number must follow"));
  EXPECT_THAT(user_error_of([&] { store.load(9); }), HasSubstr("no run 9"));
}

TEST_F(StoreTest, RefusesNamesThatCouldNotBeFoundAgain) {
  for (const char* name : {"", " ", "last", "2026", "a~1", "-x", "a\nb"}) {
    EXPECT_THROW(check_run_name(name), UserError) << name;
  }
  Store store(file);
  EXPECT_THROW(store.save(dated_run("last")), UserError);
  EXPECT_TRUE(store.entries().empty());
  const RunId id = store.save(dated_run("it's v1.2/µ"));
  EXPECT_EQ(store.find("it's v1.2/µ"), id);
}

TEST_F(StoreTest, DropsUnnamedRunsInTheOrderInWhichTheyFinished) {
  const RunId detached = Store{file}.begin(dated_run(""), "");
  Store store(file);
  const RunId named = store.save(dated_run("kept"));
  const RunId old = store.save(dated_run(""));
  for (int i = 0; i < unnamed_runs_kept; ++i) store.save(dated_run(""));
  EXPECT_EQ(store.entries().size(), unnamed_runs_kept + 2);
  EXPECT_THROW(store.load(old), UserError);
  EXPECT_EQ(store.find("kept"), named);

  store.claim(detached);
  store.finish(detached, dated_run(""));
  for (int i = 1; i < unnamed_runs_kept; ++i) store.save(dated_run(""));
  EXPECT_NO_THROW(store.load(detached));
  store.save(dated_run(""));
  EXPECT_THROW(store.load(detached), UserError);
}

TEST_F(StoreTest, AnUpgradeTellsUnfinishedRunsFromFinishedOnes) {
  std::filesystem::copy_file(PACELINE_SOURCE_DIR "/tests/fixtures/version-1/results.sqlite", file);
  const RunId unfinished = Store{file}.resolve("unfinished");
  execute("UPDATE runs SET name = ''");
  Store store(file);
  for (int i = 0; i < unnamed_runs_kept; ++i) store.save(dated_run(""));
  EXPECT_EQ(store.entries().size(), unnamed_runs_kept + 1);
  EXPECT_EQ(store.entries().back().id, unfinished);
}

TEST_F(StoreTest, KnowsARunByItsFiguresAndAnyDateThatItHas) {
  const std::string day = "2026-01-01T00:00:00Z";
  const std::string next_day = "2026-01-02T00:00:00Z";
  Store store(file);
  EXPECT_EQ(store.save_unless_known({dated_run("a"), dated_run("a")}, day), 1);
  EXPECT_EQ(store.save_unless_known({dated_run("a"), dated_run("a", day)}, next_day), 0);
  EXPECT_EQ(store.save_unless_known({dated_run("b"), dated_run("a", next_day)}, day), 2);
  auto slower = dated_run("a", day);
  slower.results = {timed_result({"a", {}, "omp"}, 2)};
  EXPECT_EQ(store.save_unless_known({slower}, day), 1);
}

TEST_F(StoreTest, KnowsRunsThatWereNotImported) {
  Store store(file);
  store.save(test::full_run());
  store.save(test::full_comparison());
  store.save(dated_run("old", "2026-01-01T00:00:00Z"));
  EXPECT_EQ(store.save_unless_known({test::full_run(), test::full_comparison(), dated_run("old")},
                                    "2026-01-02T00:00:00Z"),
            0);
}

TEST_F(StoreTest, AnImportReadsNoOtherImportedRun) {
  const std::string day = "2026-01-01T00:00:00Z";
  Store store(file);
  store.save_unless_known({dated_run("a", day)}, day);
  execute("UPDATE cases SET body = 'unreadable'");
  auto other = dated_run("a", day);
  other.results = {timed_result({"b", {}, "omp"}, 1)};
  EXPECT_EQ(store.save_unless_known({other, dated_run("a", day)}, day), 1);
}

TEST_F(StoreTest, GivesUpAWriteAheadLogWithAllThatAKilledCommandLeftInIt) {
  Store{file}.save(dated_run("a"));
  wait_status(in_child([&] {
    SQLite::Database older(file.string(), SQLite::OPEN_READWRITE);
    older.exec("PRAGMA journal_mode = WAL; UPDATE runs SET name = 'b'");
    raise(SIGKILL);
  }));
  ASSERT_TRUE(std::filesystem::exists(file.string() + "-wal"));
  EXPECT_EQ(Store{file}.find("b"), 1);
  EXPECT_FALSE(std::filesystem::exists(file.string() + "-wal"));
  EXPECT_EQ(SQLite::Database(file.string()).execAndGet("PRAGMA journal_mode").getString(),
            "delete");
}

TEST_F(StoreTest, ReadsAWriteAheadLogThatAnOlderCommandStillUses) {
  file = folder.path() / "100% #1?" / "store.db";
  Store{file}.save(dated_run("a"));
  std::optional<SQLite::Database> older(std::in_place, file.string(), SQLite::OPEN_READWRITE);
  older->exec("PRAGMA journal_mode = WAL; UPDATE runs SET name = 'b'");
  Store store(file);
  EXPECT_EQ(store.find("b"), 1);
  older.reset();
  store.save(dated_run("c"));
  EXPECT_EQ(store.entries().size(), 2);
}

TEST_F(StoreTest, ARenamedRunTakesItsPlaceInTheNamesHistoryByDate) {
  Store store(file);
  const RunId id = store.save(dated_run("", "2026-01-01T00:00:00Z"));
  store.save(dated_run("base", "2026-02-01T00:00:00Z"));
  EXPECT_THROW(store.rename(id, "last"), UserError);
  store.rename(id, "base");
  EXPECT_EQ(store.find("base~1"), id);
  EXPECT_EQ(load_run(store, id).about.name, "base");
  EXPECT_EQ(load_run(store, id).results.size(), 1);
}

TEST_F(StoreTest, NumbersAreNeverReused) {
  Store store(file);
  const RunId first = store.save(dated_run("a"));
  store.remove(first);
  EXPECT_EQ(SQLite::Database(file.string()).execAndGet("SELECT count(*) FROM cases").getInt(), 0);
  EXPECT_GT(store.save(dated_run("a")), first);
}

TEST_F(StoreTest, ARunBeingWrittenCannotBeClaimedOrRemoved) {
  Store other(file);
  {
    Store writer(file);
    const RunId id = writer.begin(dated_run("a"), "");
    EXPECT_THAT(user_error_of([&] { other.claim(id); }), HasSubstr("is writing run 1"));
    EXPECT_THAT(user_error_of([&] { other.rename(id, "b"); }), HasSubstr("is writing run 1"));
    EXPECT_THAT(user_error_of([&] { other.remove(id); }), HasSubstr("is writing run 1"));
  }
  other.claim(1);
  EXPECT_THROW(Store{file}.claim(1), UserError);
}

TEST_F(StoreTest, FinishedCasesSurviveAKill) {
  const pid_t child = in_child([&] {
    Store store(file);
    store.add(store.begin(dated_run("a"), "again"), timed_result({"a", {}, "omp"}, 5));
    raise(SIGKILL);
  });
  ASSERT_EQ(wait_status(child), SIGKILL);
  Store store(file);
  const RunId id = store.resolve("last");
  store.claim(id);
  EXPECT_EQ(load_run(store, id).results.at(0).metrics.at(0).value, 5);
  EXPECT_FALSE(load_run(store, id).about.complete);
}

TEST_F(StoreTest, SeveralCommandsMakeAndFillItAtOnce) {
  std::vector<pid_t> children(8);
  for (pid_t& child : children) {
    child = in_child([&] {
      Store store(file);
      const RunId id = store.begin(dated_run(""), "");
      for (int n = 0; n < 25; ++n) store.add(id, timed_result({"a", {{"n", n}}, "omp"}, 1));
      store.finish(id, dated_run(""));
    });
  }
  for (const pid_t child : children) EXPECT_EQ(wait_status(child), 0);
  const auto entries = Store{file}.entries();
  EXPECT_EQ(entries.size(), 8);
  for (const RunEntry& entry : entries) EXPECT_EQ(entry.cases, 25);
}

TEST_F(StoreTest, ANewerStoreIsRefusedUntouched) {
  Store{file}.save(dated_run("a"));
  execute("PRAGMA user_version = 99");
  expect_refused_untouched("upgrade paceline");
}

TEST_F(StoreTest, ADamagedStoreIsRefusedUntouched) {
  Store{file}.save(dated_run("a"));
  std::filesystem::resize_file(file, std::filesystem::file_size(file) / 2);
  expect_refused_untouched("move it aside");
  folder.write("store.db", std::string(5000, 'x'));
  expect_refused_untouched("move it aside");
}

TEST_F(StoreTest, AnotherProgramsDatabaseIsRefusedUntouched) {
  execute("CREATE TABLE mine (x)");
  expect_refused_untouched("not a paceline store");
}

TEST_F(StoreTest, AFolderThatCannotBeMadeIsNamed) {
  const auto blocked = folder.write("file", "") / "store.db";
  EXPECT_THAT(user_error_of([&] { Store{blocked}.entries(); }), HasSubstr("--workdir"));
}

}  // namespace
}  // namespace paceline
