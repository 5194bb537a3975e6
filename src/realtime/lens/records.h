#ifndef RUSHLIGHT_REALTIME_LENS_RECORDS_H
#define RUSHLIGHT_REALTIME_LENS_RECORDS_H

#include "realtime/shared.h"

REALTIME_BEGIN

// A direction is shared by the faces of a cube whose axes it is nearly as close to as to the closest: its cosines with
// them have at least this ratio. So one face fades into the next.
SHARED_CONSTANT float LEAST_FACE_RATIO = 0.92f;

SHARED_END
#endif
