package terminal

// ghostty can be scripted only on macOS, and never read.
func ghostty(goos string, stat statFunc) Host {
	if goos != "darwin" {
		return &windowOnly{kind: "ghostty", programs: []string{"ghostty"}, seen: sightings{stat: stat}}
	}
	return &scripted{
		kind: "ghostty", program: "ghostty", bundle: "com.mitchellh.ghostty",
		each:  "repeat with p in terminals\n%s\nend repeat",
		front: "frontmost and (id of p) is (id of focused terminal of selected tab of front window)",
		title: "name of p",
		focus: "focus p",
	}
}
