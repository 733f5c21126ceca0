// Modules that come and go, on whichever runtime this is linked with.

#include "jit/jit.h"

#include <dlfcn.h>
#include <tenure.h>

#include <atomic>
#include <thread>

#include "collector/abi.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/TargetSelect.h"

// Stands for a layout in the program's own managed code.
TenureLayout hostLayout;

namespace tenure {
namespace {

using namespace llvm;
using testing::HasSubstr;

constexpr StringLiteral kDeclarations = R"(
  declare ptr addrspace(1) @tenure.alloc(ptr, i64)
  declare ptr @tenure.layout(ptr addrspace(1))
  declare void @tenure_collect()
  @cell = linkonce_odr constant { ptr, [0 x i64] } zeroinitializer, section "tenure.layout"
)";

constexpr StringLiteral kKeeper = R"(
  @kept = global ptr addrspace(1) null
  define i64 @read() gc "tenure" {
    call void @tenure_collect()
    %object = load ptr addrspace(1), ptr @kept
    %inner = load ptr addrspace(1), ptr addrspace(1) %object
    %value = load i64, ptr addrspace(1) %inner
    ret i64 %value
  }
)";

class Jit : public testing::Test {
 protected:
  explicit Jit(unsigned threads = 0) {
    InitializeNativeTarget();
    InitializeNativeTargetAsmPrinter();
    jit = cantFail(orc::LLJITBuilder().setNumCompileThreads(threads).create());
    cantFail(enableManagedCode(*jit));
    jit->getExecutionSession().setErrorReporter(
        [this](Error error) { errors += toString(std::move(error)); });
  }

  orc::ResourceTrackerSP add(const Twine &text) {
    auto context = std::make_unique<LLVMContext>();
    SMDiagnostic error;
    std::unique_ptr<Module> module =
        parseAssemblyString((kDeclarations + text).str(), error, *context);
    if (!module) report_fatal_error(error.getMessage());
    module->setModuleIdentifier("entry");
    orc::ResourceTrackerSP tracker = jit->getMainJITDylib().createResourceTracker();
    cantFail(jit->addIRModule(tracker, {std::move(module), std::move(context)}));
    return tracker;
  }

  int64_t call(StringRef name) { return cantFail(jit->lookup(name)).toPtr<int64_t()>()(); }

  int64_t runOnce(const Twine &text) {
    orc::ResourceTrackerSP tracker = add(text);
    int64_t result = call("once");
    cantFail(tracker->remove());
    return result;
  }

  std::string errorOf(const Twine &text) {
    orc::ResourceTrackerSP tracker = add(text);
    consumeError(jit->lookup("once").takeError());
    cantFail(tracker->remove());
    return std::exchange(errors, "");
  }

  std::string errors;
  std::unique_ptr<orc::LLJIT> jit;
};

// `count` references are live across a collection, so each count has another frame.
std::string holdAcrossCollection(int count) {
  std::string text = "define i64 @once() gc \"tenure\" {\n%sum0 = add i64 0, 0\n";
  for (int index = 1; index <= count; ++index) {
    text += formatv(R"(%p{0} = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
                       store volatile i64 {0}, ptr addrspace(1) %p{0}
                       store volatile ptr addrspace(1) %p{0}, ptr @last
                      )",
                    index);
  }
  text += "call void @tenure_collect()\n";
  for (int index = 1; index <= count; ++index) {
    text += formatv(R"(%v{0} = load volatile i64, ptr addrspace(1) %p{0}
                       %sum{0} = add i64 %sum{1}, %v{0}
                      )",
                    index, index - 1);
  }
  return text + formatv("ret i64 %sum{0}\n", count).str() +
         "}\n@last = global ptr addrspace(1) null";
}

TEST_F(Jit, AnObjectOutlivesTheModuleWithItsLayout) {
  add(kKeeper);
  runOnce(R"(
    @kept = external global ptr addrspace(1)
    @box = private constant { ptr, [0 x ptr addrspace(1)] } zeroinitializer, section "tenure.layout"
    define i64 @once() gc "tenure" {
      %inner = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
      store i64 42, ptr addrspace(1) %inner
      %object = call ptr addrspace(1) @tenure.alloc(ptr @box, i64 0)
      store ptr addrspace(1) %inner, ptr addrspace(1) %object
      store ptr addrspace(1) %object, ptr @kept
      ret i64 0
    })");
  EXPECT_EQ(runOnce(holdAcrossCollection(3)), 6);
  EXPECT_EQ(call("read"), 42);
}

TEST_F(Jit, AStaticObjectOutlivesItsModuleAndStaysARoot) {
  add(kKeeper);
  runOnce(R"(
    @kept = external global ptr addrspace(1)
    @object = private addrspace(1) global ptr addrspace(1) null
    define i64 @once() gc "tenure" {
      %inner = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
      store i64 7, ptr addrspace(1) %inner
      store ptr addrspace(1) %inner, ptr addrspace(1) @object
      store ptr addrspace(1) @object, ptr @kept
      ret i64 0
    })");
  EXPECT_EQ(runOnce(holdAcrossCollection(3)), 6);
  EXPECT_EQ(call("read"), 7);
}

TEST_F(Jit, ANamedLayoutKeepsItsAddress) {
  StringRef text = R"(
    define i64 @once() gc "tenure" {
      %object = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
      %layout = call ptr @tenure.layout(ptr addrspace(1) %object)
      %address = ptrtoint ptr %layout to i64
      ret i64 %address
    })";
  int64_t first = runOnce(text);
  add(kKeeper);
  EXPECT_EQ(runOnce(text), first);
}

TEST_F(Jit, SharesALayoutWithTheHostIfItsShapeIsTheSame) {
  auto addressOf = [&](StringRef name, StringRef type) {
    return reinterpret_cast<TenureLayout *>(runOnce(formatv(R"(
      @{0} = linkonce constant {{ ptr, [0 x {1}] } zeroinitializer, section "tenure.layout"
      define i64 @once() gc "tenure" {{ ret i64 ptrtoint (ptr @{0} to i64) })",
                                                            name, type)));
  };
  hostLayout = *addressOf("model", "i64");
  EXPECT_EQ(addressOf("hostLayout", "i64"), &hostLayout);
  EXPECT_NE(addressOf("hostLayout", "[2 x i64]"), &hostLayout);
}

TEST_F(Jit, ALayoutThatTwoDefineSurvivesTheFirst) {
  orc::ResourceTrackerSP first = add("define i64 @first() gc \"tenure\" { ret i64 1 }");
  add(holdAcrossCollection(2));
  EXPECT_EQ(call("first"), 1);
  cantFail(first->remove());
  EXPECT_EQ(call("once"), 3);
}

TEST_F(Jit, ALayoutMayHaveTheNameOfAFunctionOfLibc) {
  add(kKeeper);
  runOnce(R"(
    @kept = external global ptr addrspace(1)
    @index = linkonce constant { ptr, [0 x ptr addrspace(1)] } zeroinitializer, section "tenure.layout"
    define i64 @once() gc "tenure" {
      %inner = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
      store i64 5, ptr addrspace(1) %inner
      %object = call ptr addrspace(1) @tenure.alloc(ptr @index, i64 0)
      store ptr addrspace(1) %inner, ptr addrspace(1) %object
      store ptr addrspace(1) %object, ptr @kept
      ret i64 0
    })");
  EXPECT_EQ(call("read"), 5);
}

TEST_F(Jit, ATableMayHoldLayouts) {
  EXPECT_EQ(runOnce(R"(
    @a = private constant { ptr, [0 x i64] } { ptr inttoptr (i64 1 to ptr), [0 x i64] zeroinitializer }, section "tenure.layout"
    @b = private constant { ptr, [0 x i64] } { ptr inttoptr (i64 2 to ptr), [0 x i64] zeroinitializer }, section "tenure.layout"
    @table = private unnamed_addr constant [2 x ptr] [ptr @a, ptr @b]
    @choice = global i64 1
    declare ptr @tenure.word(ptr addrspace(1))
    define i64 @once() gc "tenure" {
      %index = load volatile i64, ptr @choice
      %slot = getelementptr inbounds [2 x ptr], ptr @table, i64 0, i64 %index
      %layout = load ptr, ptr %slot
      %object = call ptr addrspace(1) @tenure.alloc(ptr %layout, i64 0)
      %word = call ptr @tenure.word(ptr addrspace(1) %object)
      %number = ptrtoint ptr %word to i64
      ret i64 %number
    })"),
            2);
}

TEST_F(Jit, NewCodeInThePlaceOfOldHasItsOwnStackTable) {
  for (int count : {1, 9, 2, 12, 5}) {
    EXPECT_EQ(runOnce(holdAcrossCollection(count)), count * (count + 1) / 2);
  }
}

// On Boehm's collector, a stray word may keep a few of the arrays.
TEST_F(Jit, ARemovedGlobalIsNoRoot) {
  orc::ResourceTrackerSP tracker = add(R"(
    @bytes = private constant { ptr, [0 x [0 x i8]] } zeroinitializer, section "tenure.layout"
    @arrays = global [80 x ptr addrspace(1)] zeroinitializer
    define i64 @once() gc "tenure" {
    entry:
      br label %loop
    loop:
      %index = phi i64 [ 0, %entry ], [ %next, %loop ]
      %array = call ptr addrspace(1) @tenure.alloc(ptr @bytes, i64 100000)
      %slot = getelementptr ptr addrspace(1), ptr @arrays, i64 %index
      store ptr addrspace(1) %array, ptr %slot
      %next = add i64 %index, 1
      %more = icmp ult i64 %next, 80
      br i1 %more, label %loop, label %done
    done:
      ret i64 0
    })");
  call("once");
  auto liveBytes = [] {
    tenure_collect();
    TenureStatistics statistics;
    tenure_get_statistics(&statistics, sizeof statistics);
    return statistics.live_bytes;
  };
  EXPECT_GE(liveBytes(), 8'000'000U);
  cantFail(tracker->remove());
  EXPECT_LT(liveBytes(), 4'000'000U);
}

TEST_F(Jit, ModulesComeAndGoWhileAnotherThreadCollects) {
  add(R"(
    define i64 @collect() gc "tenure" {
      call void @tenure_collect()
      ret i64 0
    })");
  auto *collect = cantFail(jit->lookup("collect")).toPtr<int64_t()>();
  std::atomic<bool> isDone = false;
  std::thread other([&] {
    for (; !isDone; std::this_thread::sleep_for(std::chrono::microseconds(200))) collect();
  });
  for (int count = 1; count <= 10; ++count) {
    EXPECT_EQ(runOnce(holdAcrossCollection(count)), count * (count + 1) / 2);
  }
  isDone = true;
  other.join();
}

class ConcurrentJit : public Jit {
 protected:
  ConcurrentJit() : Jit(2) {}
};

// Only static objects lead from the first module to the last, which takes longer to compile.
TEST_F(ConcurrentJit, CodeWaitsForAllThatItsStaticObjectsReach) {
  add(R"(
    @far = external addrspace(1) global ptr
    @near = private addrspace(1) global ptr addrspace(1) @far
    define i64 @through() gc "tenure" {
      %far = load volatile ptr addrspace(1), ptr addrspace(1) @near
      %function = load ptr, ptr addrspace(1) %far
      %result = call i64 %function()
      ret i64 %result
    })");
  add("@far = addrspace(1) global ptr @once  declare i64 @once() gc \"tenure\"");
  add(holdAcrossCollection(60));
  EXPECT_EQ(call("through"), 60 * 61 / 2);
}

TEST_F(Jit, ModulesMustAgreeOnReferencesUntilOneIsRemoved) {
  constexpr StringLiteral kRaw = R"(
    declare extern_weak ptr @made()
    @address = global ptr @made
    define i64 @once() gc "tenure" { ret i64 1 })";
  orc::ResourceTrackerSP maker =
      add("define ptr addrspace(1) @made() gc \"tenure\" { ret ptr addrspace(1) null }");
  cantFail(jit->lookup("made"));
  // Boehm's collector finds a reference wherever it is.
  if (!dlsym(RTLD_DEFAULT, "GC_init")) EXPECT_THAT(errorOf(kRaw), HasSubstr("'made'"));
  cantFail(maker->remove());
  EXPECT_EQ(runOnce(kRaw), 1);
}

TEST_F(Jit, ReportsWhatItCannotCompileAndGoesOn) {
  EXPECT_THAT(errorOf(R"(
    define ptr addrspace(1) @once() {
      %object = call ptr addrspace(1) @tenure.alloc(ptr @cell, i64 0)
      ret ptr addrspace(1) %object
    })"),
              HasSubstr("entry: error: 'once' handles references and names no collector"));
  EXPECT_THAT(errorOf("@once = global i64 0  @own = thread_local global ptr addrspace(1) null"),
              HasSubstr("entry: error: the thread-local 'own' holds references"));
  EXPECT_THAT(errorOf(R"(
    @once = global i64 0
    !llvm.module.flags = !{!0}
    !0 = !{i32 1, !"tenure.lowered", i32 2})"),
              HasSubstr("entry: error: this is lowered already"));
  EXPECT_EQ(runOnce(holdAcrossCollection(2)), 3);
}

}  // namespace
}  // namespace tenure
