#include "backends/backend.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "process/files.hpp"

namespace paceline {
namespace {

const fs::path harness_backends = fs::path(PACELINE_SOURCE_DIR) / "harness/backends";

TEST(Backends, AreTheFoldersOfTheHarness) {
  std::vector<std::string> folders;
  for (const fs::path& folder : entries_of(harness_backends)) folders.push_back(folder.filename());
  EXPECT_THAT(backend_names(), testing::UnorderedElementsAreArray(folders));
}

TEST(Backends, DeclareTheSameLanguageToCMake) {
  for (const Backend& backend : all_backends()) {
    const std::string cmake = read_file(harness_backends / backend.name / "backend.cmake");
    const std::string declaration = "PACELINE_LANGUAGE " + std::string(backend.language) +
                                    " PACELINE_EXTENSION " + std::string(backend.extension);
    EXPECT_EQ(cmake.find(declaration) != std::string::npos, backend.has_language()) << backend.name;
  }
}

TEST(Backends, HaveOneReferenceWhichRunsOnOneHostThread) {
  EXPECT_EQ(std::ranges::count_if(all_backends(), &Backend::is_reference), 1);
  EXPECT_FALSE(reference_backend().has_device());
  EXPECT_FALSE(reference_backend().has_threads);
}

TEST(Backends, OnlyAnExtensionOfItsOwnTiesASourceToOne) {
  EXPECT_EQ(backend_of_source("dir/a.cu"), find_backend("cuda"));
  for (const char* file : {"a.cpp", "a", "", "a.cu/b"})
    EXPECT_EQ(backend_of_source(file), nullptr) << file;
  EXPECT_THAT(source_extensions(), testing::IsSupersetOf({".cpp", ".cc", ".cxx", ".cu"}));
}

TEST(Backends, AnUnknownNameHasNoProperty) {
  EXPECT_TRUE(backend_is("opencl", &Backend::has_device));
  EXPECT_FALSE(backend_is("omp", &Backend::has_device));
  EXPECT_FALSE(backend_is("gbench", &Backend::has_device));
}

}  // namespace
}  // namespace paceline
