// Package e2e holds flocktop's end-to-end tests. Each is a user's story, told against the built binary and real
// agents in a sandbox of its own. See docs/testing.md.
package e2e
