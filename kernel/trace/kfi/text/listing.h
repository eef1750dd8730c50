#include "../core/listing.h"
