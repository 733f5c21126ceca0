#include "collector/description_reader.h"
#include "collector/strategy.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/LLVMContext.h"

namespace tenure {
namespace {

using testing::HasSubstr;

// Whether the strategy needs load barriers, store barriers, and either.
std::tuple<bool, bool, bool> barriersOf(llvm::StringRef name) {
  std::unique_ptr<Strategy> strategy = llvm::cantFail(getStrategy(name));
  return {strategy->requiresLoadBarriers(), strategy->requiresStoreBarriers(),
          strategy->requiresBarriers()};
}

std::string errorOf(std::string_view json) {
  return toString(parseDescription(json, "gc.json").takeError());
}

std::string errorOfFields(const std::string &fields) {
  return errorOf(R"({"version": 1, "name": "mine", )" + fields + "}");
}

TEST(Strategy, SaysWhichBarriersItNeeds) {
  EXPECT_EQ(barriersOf("tenure"), std::tuple(false, true, true));
  EXPECT_EQ(barriersOf("tenure-checked"), std::tuple(true, true, true));
  for (const char *name : {"statepoint-example", "coreclr", "shadow-stack", "erlang", "ocaml"}) {
    EXPECT_EQ(barriersOf(name), std::tuple(false, false, false)) << name;
  }
}

TEST(Strategy, UnknownNameIsAnError) {
  EXPECT_THAT(llvm::toString(getStrategy("no\nbody").takeError()),
              HasSubstr("unknown collector 'no\\nbody'"));
}

TEST(Strategy, RegisteredInCppIsKnownToLlvm) {
  Description reader = {
      .name = "reader", .allocation = {.function = "allocate"}, .barriers = {.load = "read"}};
  ASSERT_EQ(llvm::toString(registerCollector(reader)), "");
  EXPECT_EQ(barriersOf("reader"), std::tuple(true, false, true));
  EXPECT_TRUE(llvm::getGCStrategy("reader")->useStatepoints());
  EXPECT_THAT(llvm::toString(registerCollector(reader)), HasSubstr("already"));
  reader.name = "ocaml";
  EXPECT_THAT(llvm::toString(registerCollector(reader)), HasSubstr("already"));
}

// It takes pointers in address space 7 for references.
struct OwnStrategy : llvm::GCStrategy {
  std::optional<bool> isGCManagedPointer(const llvm::Type *type) const override {
    return type->getPointerAddressSpace() == 7;
  }
};

bool isOwnStrategy(llvm::StringRef name) {
  llvm::LLVMContext context;
  return llvm::getGCStrategy(name)->isGCManagedPointer(llvm::PointerType::get(context, 7)) == true;
}

TEST(Strategy, OwnOneAsksForBarriersInOneLine) {
  static RequireBarriers needs("asks", {.afterStore = "remember"});
  static llvm::GCRegistry::Add<OwnStrategy> strategy("asks", "");
  EXPECT_EQ(barriersOf("asks"), std::tuple(false, true, true));
  EXPECT_EQ(findDescription("asks")->barriers.afterStore, "remember");
  EXPECT_EQ(findCollector("asks"), nullptr);
  EXPECT_THAT(llvm::toString(registerCollector({.name = "asks"})), HasSubstr("already"));

  static RequireBarriers again("asks", {.onLoads = true});
  EXPECT_THAT(llvm::toString(getStrategy("asks").takeError()), HasSubstr("stated twice"));
}

TEST(Strategy, WrongBarriersAreAnErrorWhereTheyAreUsed) {
  static RequireBarriers needs("wrong", {.load = "a b"});
  static llvm::GCRegistry::Add<OwnStrategy> strategy("wrong", "");
  EXPECT_THAT(llvm::toString(getStrategy("wrong").takeError()),
              HasSubstr("invalid collector 'wrong': 'a b' is not the name of a symbol"));
}

TEST(Strategy, BarriersAloneLeaveTheStackMapsToLlvm) {
  ASSERT_EQ(llvm::toString(registerCollector({.name = "alone", .barriers = {.onLoads = true}})),
            "");
  EXPECT_EQ(barriersOf("alone"), std::tuple(true, false, true));
  EXPECT_TRUE(llvm::getGCStrategy("alone")->useRS4GC());
  EXPECT_FALSE(llvm::getGCStrategy("alone")->usesMetadata());
}

TEST(Strategy, BarriersAloneHideNoStrategyOfTheirName) {
  static llvm::GCRegistry::Add<OwnStrategy> earlier("earlier", "");
  for (const char *name : {"earlier", "later"}) {
    ASSERT_EQ(llvm::toString(registerCollector({.name = name, .barriers = {.onStores = true}})),
              "");
  }
  static llvm::GCRegistry::Add<OwnStrategy> later("later", "");
  for (const char *name : {"earlier", "later"}) {
    EXPECT_TRUE(isOwnStrategy(name)) << name;
    EXPECT_EQ(barriersOf(name), std::tuple(false, true, true)) << name;
  }
}

TEST(Reader, ReadsEveryFieldOfVersionOne) {
  llvm::Expected<Description> read = parseDescription(
      "\xEF\xBB\xBF"
      R"({
    "version": 1, "name": "mine", "moves": false, "interior_pointers_in_heap": true,
    "tag_mask": "0xff00000000000004", "immediate": {"mask": 3, "differs": 0},
    "allocation": {"function": "a", "inline_bump": true},
    "barriers": {"load": "l", "encode": "e", "before_store": "b", "after_store": "s",
                 "young_range": "y", "copy": "c", "clear": "z"},
    "elisions": {"values_outside_heap": true, "young_objects_up_to": 512}})",
      "gc.json");
  ASSERT_EQ(toString(read.takeError()), "");
  EXPECT_THAT(
      *read, testing::FieldsAre(
                 "mine", "tenure-roots", false, Description::Roots::kStackTables,
                 Description::Stops::kAtSafepoints, Description::Images::kLinked, true,
                 testing::FieldsAre(0xff00000000000004, 3, 0, 1), testing::FieldsAre("a", true),
                 testing::FieldsAre("l", "e", "b", "s", "y", "c", "z", false, false),
                 testing::FieldsAre("", "", ""), false, testing::_, testing::FieldsAre(true, 512)));
}

TEST(Reader, ReadsGuardsAndHolders) {
  llvm::Expected<Description> read = parseDescription(
      R"({"version": 1, "name": "mine", "allocation": {"function": "a"},
          "barriers": {"load": "l", "before_store": "b", "after_store": "s", "take_holder": true},
          "guards": {"load": "moving", "before_store": "marking", "after_store": "logging"}})",
      "gc.json");
  ASSERT_EQ(toString(read.takeError()), "");
  EXPECT_THAT(read->guards, testing::FieldsAre("moving", "marking", "logging"));
  EXPECT_TRUE(read->barriersTakeHolder);
}

TEST(Reader, PermitsNoElisionByDefault) {
  auto read =
      parseDescription(R"({"version": 1, "name": "m", "allocation": {"function": "a"}})", "");
  ASSERT_EQ(toString(read.takeError()), "");
  EXPECT_THAT(read->elisions, testing::FieldsAre(false, 0));
}

TEST(Reader, NamesWhatIsWrong) {
  EXPECT_THAT(errorOf("{\n  \"version\" 1}"), HasSubstr("gc.json: error: invalid JSON at [2:"));
  EXPECT_THAT(errorOf("[]"), HasSubstr("is a JSON object"));
  EXPECT_THAT(errorOf(std::string(50000, '[')), HasSubstr("too deeply nested"));
  EXPECT_THAT(errorOf("{}"), HasSubstr("it has no version"));
  EXPECT_THAT(errorOf(R"({"version": 2})"), HasSubstr("this is version 2"));
  EXPECT_THAT(errorOf(R"({"version": 1, "extends": "tenure"})"), HasSubstr("'name' is missing"));
  EXPECT_THAT(errorOfFields(R"("moves": false)"), HasSubstr("needs an allocation function"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"after_store": "s", "young_range": "y"})"),
              HasSubstr("needs an allocation function"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"copy": "c"})"), HasSubstr("there are none"));
  EXPECT_THAT(errorOfFields(R"("allocation": {"function": "a"}, "barriers": {"on_loads": true})"),
              HasSubstr("name the barriers' functions"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"load": "l"}, "guards": {"after_store": "g"})"),
              HasSubstr("a guard for a barrier that has no function"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"load": "l", "encode": "e"}, "guards": {"load": "g"})"),
              HasSubstr("can have no guard"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"load": "l", "take_holder": true})"),
              HasSubstr("take the holder only"));
  EXPECT_THAT(errorOfFields(R"("moves": 1)"), HasSubstr("'moves' must be true or false"));
  EXPECT_THAT(errorOfFields(R"("barriers": {"store": "s"})"),
              HasSubstr("'barriers.store' is not a field"));
  EXPECT_THAT(errorOfFields(R"("allocation": {"function": "a b"})"),
              HasSubstr("'a b' is not the name"));
  EXPECT_THAT(errorOfFields(R"("extends": "tenure", "barriers": {})"),
              HasSubstr("'barriers' is not a field"));
  EXPECT_THAT(errorOfFields(R"("extends": "ocaml")"), HasSubstr("'extends' must name"));
  EXPECT_THAT(errorOfFields(R"("extends": "tenure", "tag_mask": 8)"),
              HasSubstr("tags can use only"));
  EXPECT_THAT(errorOfFields(R"("extends": "tenure", "immediate": {"mask": 1, "equals": 0})"),
              HasSubstr("every reference would be an immediate"));
}

}  // namespace
}  // namespace tenure
