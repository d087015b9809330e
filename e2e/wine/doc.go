// Package wine runs the Windows build under Wine, in a sandbox: some packages' unit tests,
// and a story in which flocktop.exe watches look-alikes of agents.
package wine
