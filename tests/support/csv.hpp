// Reads the tables of expected values under tests/data: a header row, commas, and lists separated by spaces.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace tw::test {

struct CsvRow {
    std::map<std::string, std::string> cells;

    [[nodiscard]] const std::string& text(const std::string& column) const { return cells.at(column); }
    [[nodiscard]] int64_t integer(const std::string& column) const { return std::stoll(text(column)); }
    [[nodiscard]] std::vector<int64_t> integers(const std::string& column) const;
    [[nodiscard]] std::vector<double> reals(const std::string& column) const;
};

/// Fails the test if the file has no rows, so that a loop over them always asserts something.
std::vector<CsvRow> read_csv(const std::string& name);

/// The bytes that a string of hex digits spells.
std::vector<uint8_t> from_hex(const std::string& digits);

}  // namespace tw::test
