// Bench measures flocktop against ps and htop, on a workload that it builds in a sandbox.
// It exits with 1 if flocktop gives a wrong answer or misses a target. See docs/performance.md.
package main
