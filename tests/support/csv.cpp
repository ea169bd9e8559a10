#include "support/csv.hpp"

#include <fstream>
#include <sstream>

#include "support/check.hpp"

namespace tw::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> parts;
    std::istringstream stream(text);
    for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
    return parts;
}

}  // namespace

std::vector<int64_t> CsvRow::integers(const std::string& column) const {
    std::vector<int64_t> values;
    for (const std::string& part : split(text(column), ' ')) values.push_back(std::stoll(part));
    return values;
}

std::vector<double> CsvRow::reals(const std::string& column) const {
    std::vector<double> values;
    for (const std::string& part : split(text(column), ' ')) values.push_back(std::stod(part));
    return values;
}

std::vector<CsvRow> read_csv(const std::string& name) {
    std::ifstream file(std::string(TW_TEST_DATA "/") + name);
    std::string line;
    std::getline(file, line);
    const std::vector<std::string> columns = split(line, ',');
    std::vector<CsvRow> rows;
    while (std::getline(file, line)) {
        std::vector<std::string> cells = split(line, ',');
        cells.resize(columns.size());
        CsvRow& row = rows.emplace_back();
        for (size_t i = 0; i < columns.size(); ++i) row.cells[columns[i]] = cells[i];
    }
    if (rows.empty()) fail_with("%s is missing or has no rows", name.c_str());
    return rows;
}

std::vector<uint8_t> from_hex(const std::string& digits) {
    std::vector<uint8_t> bytes;
    for (size_t i = 0; i + 1 < digits.size(); i += 2) {
        bytes.push_back(static_cast<uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
    }
    return bytes;
}

}  // namespace tw::test
