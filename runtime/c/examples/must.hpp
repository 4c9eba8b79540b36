// Stopping at a call that fails. A game would log it instead.
#pragma once

#include <cstdio>
#include <cstdlib>

#include "combowright.hpp"

inline void must(combowright::Status status, int line = __builtin_LINE()) {
    if (status.ok()) return;
    std::fprintf(stderr, "line %d: %s\n", line, status.message());
    std::exit(1);
}

template <class T>
T must(combowright::Result<T> result, int line = __builtin_LINE()) {
    must(combowright::Status{result.code}, line);
    return std::move(result.value);
}
