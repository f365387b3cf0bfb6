#include "ocean/ruler.h"

#include "base/maths.h"
#include "base/memory.h"

Ruler ruler_even(size_t count, double first, double step) {
    Ruler axis = {count, memory_new(count, sizeof(double))};
    for (size_t i = 0; i < count; i++)
        axis.values[i] = first + step * (double)i;
    return axis;
}

Ruler ruler_copy(const Ruler *axis) {
    return (Ruler){axis->count, memory_copy(axis->values, axis->count * sizeof(double))};
}

bool ruler_is_ordered(const Ruler *axis) {
    const double *values = axis->values;
    double sense = values[axis->count - 1] - values[0];
    for (size_t i = 1; i < axis->count; i++)
        if (!((values[i] - values[i - 1]) * sense > 0))
            return false;
    return isfinite(sense);
}

double ruler_index(const Ruler *axis, double value) {
    if (axis->count == 1)
        return 0;
    const double *values = axis->values;
    bool rises = values[1] > values[0];
    size_t low = 0, high = axis->count - 1;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *((value >= values[middle]) == rises ? &low : &high) = middle;
    }
    return (double)low + (value - values[low]) / (values[high] - values[low]);
}

double ruler_value(const Ruler *axis, double index) {
    if (axis->count == 1)
        return axis->values[0];
    size_t low = (size_t)clamp(index, 0, (double)axis->count - 2);
    return axis->values[low] + (index - (double)low) * (axis->values[low + 1] - axis->values[low]);
}
