#!/usr/bin/env bash
# Shows that scripts/abi passes additions and catches breaks. Usage: abi_test.sh LIBRARY.so
set -euo pipefail
library=$(realpath -- "$1")
root=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir abi
(cd "$root" && cp -r --parents include scripts src/api/exports.map "$work")

# expect WORDS NAME EDIT: checks the library against a past in which executor.h differed by a sed script.
expect() {
    sed -i "$3" include/tilewright/executor.h
    if cmp -s {.,"$root"}/include/tilewright/executor.h; then echo "$2: the edit changes nothing" >&2 && exit 1; fi
    scripts/abi update
    cp "$root/include/tilewright/executor.h" include/tilewright/
    local status=0
    scripts/abi check "$library" >report 2>&1 || status=$?
    if [[ $1 == passes && $status == 0 ]] || { ((status != 0)) && grep -q "$1" report; }; then
        echo "ok: $2"
    else
        cat report >&2 && echo "failed: $2" >&2 && exit 1
    fi
}

expect passes "a new function" '/tw_executor_get(const/d'
expect passes "a new key" '/TW_EXECUTOR_HELD_BYTES = /d'
expect passes "a new enumeration" '/^enum tw_executor_key/,/^};/d'
expect tw_gone "a removed function" '/^typedef struct tw_executor/a TW_API void tw_gone(void);'
expect tw_matmul "a wider parameter" '/tw_matmul(const/s/int64_t m/int32_t m/'
expect tw_matmul "another handle" '/tw_matmul(const/s/const tw_executor/const tw_context/'
expect TW_EXECUTOR_EXACT "a changed value" 's/TW_EXECUTOR_EXACT = 2/TW_EXECUTOR_EXACT = 1024/'
expect TW_GONE "a removed key" '/^enum tw_executor_key/a TW_GONE = 1024,'
