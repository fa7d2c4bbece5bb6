#include "library.h"
namespace shapes {
void area() {
  int total;
  library::fill(&total);
}
}  // namespace shapes
