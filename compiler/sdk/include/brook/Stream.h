// Brook+'s Stream<T>, with all that its hosts rely on getting.
#include "brook.hpp"
