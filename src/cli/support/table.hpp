// Aligned columns of text.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace tw::cli {

class Table {
public:
    /// A heading that starts with '>' aligns its column to the right. With no headings the table is a plain list.
    explicit Table(std::vector<std::string> headings = {});

    /// Cells may hold any bytes: they are made printable. A row may be shorter than the others.
    void add(std::vector<std::string> cells);

    friend std::ostream& operator<<(std::ostream& stream, const Table& table);

private:
    struct Column {
        size_t width = 0;
        bool right_aligned = false;
    };

    std::vector<Column> columns_;
    std::vector<std::vector<std::string>> rows_;
};

}  // namespace tw::cli
