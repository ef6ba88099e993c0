// Brook+'s main header, which alone opens the namespace.
#include "brook.hpp"

using namespace brook;
