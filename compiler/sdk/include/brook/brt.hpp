// BrookGPU's other name for brook.hpp.
#include "brook.hpp"
