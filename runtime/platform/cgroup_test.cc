#include "runtime/platform/cgroup.h"

#include <filesystem>
#include <fstream>
#include <map>
#include "gtest/gtest.h"

namespace tenure {
namespace {

uint64_t limitAmong(const std::map<std::string, std::string> &files) {
  std::filesystem::path root = testing::TempDir() + "/machine";
  std::filesystem::remove_all(root);
  for (const auto &[name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << "\n";
  }
  return cgroupMemoryLimit(root.c_str());
}

TEST(Cgroup, GivesTheLowestLimitAroundTheProcess) {
  EXPECT_EQ(limitAmong({}), UINT64_MAX);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "0::/"}, {"sys/fs/cgroup/memory.max", "max"}}),
            UINT64_MAX);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "0::/a/b c/d"},
                        {"sys/fs/cgroup/a/memory.max", "900"},
                        {"sys/fs/cgroup/a/b c/memory.max", "700"},
                        {"sys/fs/cgroup/a/b c/d/memory.max", "max"},
                        {"sys/fs/cgroup/other/memory.max", "1"}}),
            700);
  EXPECT_EQ(limitAmong({{"proc/self/cgroup", "5:cpu:/x\n4:memory:/path/on/the/host\n0::/"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "500"}}),
            500);
}

}  // namespace
}  // namespace tenure
