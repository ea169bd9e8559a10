// The two headers that take most of the time to compile a command.
#pragma once

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>
