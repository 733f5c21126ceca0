#include "runtime/platform/cgroup.h"

#include <filesystem>
#include <fstream>
#include <map>
#include "gtest/gtest.h"

namespace tenure {
namespace {

constexpr const char *kUnified = "30 1 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw";

std::string machine(const std::string &groups, const std::string &mounts,
                    std::map<std::string, std::string> files) {
  std::filesystem::path root = testing::TempDir() + "/machine";
  std::filesystem::remove_all(root);
  files["proc/self/cgroup"] = groups;
  files["proc/self/mountinfo"] = "21 1 8:1 / / rw - ext4 /dev/sda rw\n" + mounts;
  for (const auto &[name, text] : files) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << "\n";
  }
  return root;
}

uint64_t memoryOf(const std::string &root) { return cgroupMemoryLimit(root.c_str()); }
uint64_t processorsOf(const std::string &root) { return cgroupProcessorLimit(root.c_str()); }

TEST(Cgroup, MayHaveNoLimit) {
  EXPECT_EQ(memoryOf(testing::TempDir() + "/nothing"), UINT64_MAX);
  EXPECT_EQ(memoryOf(machine("0::/", kUnified, {{"sys/fs/cgroup/memory.max", "max"}})), UINT64_MAX);
  EXPECT_EQ(memoryOf(machine("0\n:\n0::", " - cgroup2\n1 - cgroup", {})), UINT64_MAX);
}

TEST(Cgroup, GivesTheLowestLimitAroundTheProcess) {
  EXPECT_EQ(memoryOf(machine("0::/a/b c/d", kUnified,
                             {{"sys/fs/cgroup/a/memory.max", "900"},
                              {"sys/fs/cgroup/a/b c/memory.max", "700"},
                              {"sys/fs/cgroup/a/b c/d/memory.max", "max"},
                              {"sys/fs/cgroup/other/memory.max", "1"},
                              {"sys/fs/memory.max", "2"}})),
            700);
}

TEST(Cgroup, HeedsTheLimitThatThrottles) {
  EXPECT_EQ(memoryOf(machine(
                "0::/a", kUnified,
                {{"sys/fs/cgroup/a/memory.max", "900"}, {"sys/fs/cgroup/a/memory.high", "600"}})),
            600);
}

TEST(Cgroup, IsFoundWhereverItIsMounted) {
  EXPECT_EQ(memoryOf(machine("0::/pod/app", "30 1 0:26 /pod /my\\040groups rw - cgroup2 none rw",
                             {{"my groups/app/memory.max", "300"}})),
            300);
  EXPECT_EQ(
      memoryOf(machine("5:cpu:/x\n4:hugetlb,memory:/path/on/the/host\n0::/",
                       "31 1 0:27 /x /c rw - cgroup cgroup rw,cpu\n"
                       "32 1 0:28 /elsewhere /m rw - cgroup cgroup rw,hugetlb,memory",
                       {{"m/memory.limit_in_bytes", "500"}, {"c/memory.limit_in_bytes", "1"}})),
      500);
}

TEST(Cgroup, RoundsAQuotaOfTimeUp) {
  auto unified = [](const char *text) {
    return processorsOf(machine("0::/a", kUnified, {{"sys/fs/cgroup/a/cpu.max", text}}));
  };
  EXPECT_EQ(unified("150000 100000"), 2);
  EXPECT_EQ(unified("max 100000"), UINT64_MAX);
  EXPECT_EQ(processorsOf(machine("3:cpuset:/\n2:cpu,cpuacct:/a",
                                 "31 1 0:27 / /c rw - cgroup cgroup rw,cpu,cpuacct",
                                 {{"c/cpu.cfs_quota_us", "-1"},
                                  {"c/a/cpu.cfs_quota_us", "300000"},
                                  {"c/a/cpu.cfs_period_us", "100000"}})),
            3);
}

}  // namespace
}  // namespace tenure
