#!/bin/sh
# Stands in for the native compiler in a CMake build, and turns its command into the driver's.
#
# usage: compile.sh check ROOT COLLECTOR COMPILER FLAG... -o BITCODE -c SOURCE
#        compile.sh finish ROOT COLLECTOR BITCODE LIST FLAG...
#
# ROOT is the unpacked archive. `check` makes a library to inline from, and notes its optimization
# level beside it. `finish` compiles that library at the same level, with the driver's FLAGs, and
# inlines from the files on the lines of LIST.
set -eu

step=$1 root=$2 collector=$3 first=$4
shift 4

build() { "$root/bin/tenure" build -shared "--collector=$collector" "$@"; }

if [ "$step" = finish ]; then
  read -r level <"$first.level"
  list=$1
  shift
  while IFS= read -r library; do
    [ -z "$library" ] || set -- "$@" "--inline-from=$library"
  done <"$list"
  build --emit=obj "$level" "$first.bc" "$@"
  exit
fi

# Prints each word of a response file on a line. Ninja writes such a file for a long command.
words_of() {
  awk -v apostrophe="'" '{
    word = quote = ""
    for (at = 1; at <= length($0); at++) {
      letter = substr($0, at, 1)
      if (letter == "\\") word = word substr($0, ++at, 1)
      else if (letter == quote) quote = ""
      else if (quote == "" && (letter == "\"" || letter == apostrophe)) quote = letter
      else if (quote != "" || letter !~ /[ \t\r]/) word = word letter
      else if (word != "") { print word; word = "" }
    }
    if (word != "") print word
  }' <"$1"
}
for flag; do
  shift
  if [ "${flag#@}" != "$flag" ] && [ -f "${flag#@}" ]; then
    while IFS= read -r word; do set -- "$@" "$word"; done <<END
$(words_of "${flag#@}")
END
  else
    set -- "$@" "$flag"
  fi
done

takes_value() {
  case $1 in
    -[DIU] | -include | -imacros | -isystem | -iquote | -idirafter | -Xclang | -Xpreprocessor) ;;
    -iprefix | -iwithprefix | -iwithprefixbefore | -iwithsysroot | -isystem-after | -iframework) ;;
    -include-pch | -ivfsoverlay | -imultilib | --param | --define-macro | --undefine-macro) ;;
    --include | --imacros | --include-directory | --include-directory-after | --include-prefix) ;;
    *) return 1 ;;
  esac
}

leave_out() { printf '%s: warning: %s is left out, since %s\n' "$source" "$1" "$2" >&2; }

clang_accepts() {
  "$root/lib/tenure/llvm/bin/clang" --no-default-config ${target:+"$target"} -w -fsyntax-only \
    -x "$language" - "$@" <<END 2>&-
END
}

# The first pass finds what the driver has options of its own for.
source='' bitcode='' depfile='' target='' level='' default_level=-O2 debug='' previous=''
for flag; do
  case $previous in
    -c) source=$flag ;;
    -o) bitcode=$flag ;;
    -MF) depfile=$flag ;;
    *) takes_value "$previous" || case $flag in
      -O0 | -O1 | -O2 | -O3) level=$flag ;;
      -O | -Og) level=-O1 ;;
      -Os | -Oz) level=-O2 ;;
      -O*) level=-O3 ;;
      -g0 | -ggdb0) debug='' ;;
      -g | -g[123] | -ggdb* | -gdwarf* | -gline-tables-only) debug=-g ;;
      -Wl,--tenure-debug) default_level=-O0 ;;
      -Wl,--tenure=--target=*) target=${flag#*=} ;;
      esac ;;
  esac
  previous=$flag
done
level=${level:-$default_level}
case $source in
  *.c) language=c ;;
  *.cc | *.cpp | *.cxx) language=c++ ;;
  *) language='' depfile='' ;;
esac

# The second puts the driver's arguments behind the compiler's, and the OPTIONS last of all.
for_clang() {
  case $1 in
    # The driver settles these. A word that is no flag is a file, or part of the compiler's name.
    [!-]* | -[co] | -[MOg]* | -W[al],* | -X* | -pipe | -save-temps* | -f*lto* | -fpi[ce] | \
      -fPI[CE] | -fno-pi[ce] | -fno-PI[CE] | -target | --target=* | --sysroot* | -isysroot* | \
      --gcc-* | --driver-mode=* | -stdlib=*) return 1 ;;
    -x*)
      leave_out "$1" "a managed file's name gives its language"
      return 1
      ;;
    -[DIUWw]* | -i* | -pedantic* | -pthread | -ansi) return 0 ;;
    -fsanitize=* | -fprofile* | -f*coverage* | --coverage | -pg | -finstrument* | -fopenmp | \
      -fopenmp=* | -fplugin* | -fstack-usage | -ftime-trace*)
      leave_out "$1" "the driver cannot do that for managed code"
      return 1
      ;;
  esac
  clang_accepts "$1" && return
  leave_out "$1" "clang does not accept it"
  return 1
}
count=$# previous=''
for flag; do
  if [ -z "$language" ]; then
    break
  elif takes_value "$previous"; then
    set -- "$@" "--clang-flag=$previous" "--clang-flag=$flag"
    flag=''
  elif ! takes_value "$flag" && [ -n "$flag" ] && for_clang "$flag"; then
    set -- "$@" "--clang-flag=$flag"
  fi
  previous=$flag
done
set -- "$@" -Wno-unknown-warning-option -Wno-ignored-optimization-argument "$level" $debug
for flag; do
  case $flag in -Wl,--tenure=*) set -- "$@" "${flag#*=}" ;; esac
done
shift "$count"
set -- "$@" --emit=bc ${depfile:+"--depfile=$depfile"} -o "$bitcode"
case $source in -*) source=./$source ;; esac

status=0
messages=$(build "$@" "$source" 2>&1) || status=$?
case $status:$messages in 1:*"<tenure_containers.h> needs C++23"*)
  status=0
  messages=$(build "$@" -std=gnu++23 "$source" 2>&1) || status=$?
  ;;
esac
[ -z "$messages" ] || printf '%s\n' "$messages" >&2
[ "$status" = 0 ] || exit "$status"

# The driver knows an input by its extension.
ln -sf -- "${bitcode##*/}" "$bitcode.bc"
printf '%s\n' "$level" >"$bitcode.level"
