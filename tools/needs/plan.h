/* From what each title needs: the least profile, and the order in which to build things. */
#ifndef NEEDS_PLAN_H
#define NEEDS_PLAN_H

#include "base/arena.h"
#include "needs/demand.h"

#include <glreel/needs.h>

/* `all` is the demand of all titles together. */
needs_offer plan_least_offer(const needs_demand *all, bool has_unknown_point_size);

/* Fills in the steps, from `memory`. `demands` are beside the titles. False when out of memory. */
bool plan_steps(reel_needs *needs, const needs_demand *demands, needs_demand allowed, arena *memory);

#endif
