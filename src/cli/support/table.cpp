#include "cli/support/table.hpp"

#include <algorithm>
#include <ostream>
#include <utility>

#include "cli/support/text.hpp"

namespace tw::cli {
namespace {

/// A longer cell pushes its own row out of line instead of padding every other row.
constexpr size_t kWidestColumn = 80;

size_t width(const std::string& text) {
    return text.size() - std::ranges::count_if(text, continues_character);
}

}  // namespace

Table::Table(std::vector<std::string> headings) {
    for (std::string& heading : headings) {
        const bool right_aligned = heading.starts_with('>');
        if (right_aligned) heading.erase(0, 1);
        columns_.push_back({.right_aligned = right_aligned});
    }
    if (!headings.empty()) add(std::move(headings));
}

void Table::add(std::vector<std::string> cells) {
    columns_.resize(std::max(columns_.size(), cells.size()));
    for (size_t i = 0; i < cells.size(); ++i) {
        cells[i] = printable(cells[i]);
        if (width(cells[i]) <= kWidestColumn) columns_[i].width = std::max(columns_[i].width, width(cells[i]));
    }
    rows_.push_back(std::move(cells));
}

std::ostream& operator<<(std::ostream& stream, const Table& table) {
    for (const std::vector<std::string>& cells : table.rows_) {
        std::string line;
        for (size_t i = 0; i < cells.size(); ++i) {
            const Table::Column& column = table.columns_[i];
            const std::string padding(column.width - std::min(column.width, width(cells[i])), ' ');
            line += (column.right_aligned ? padding + cells[i] : cells[i] + padding) + "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        stream << line << '\n';
    }
    return stream;
}

}  // namespace tw::cli
