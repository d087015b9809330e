package terminal

// iTerm2 is not typed into: a script cannot tell whether input is being broadcast to other panes.
func iTerm2() Host {
	return &scripted{
		kind: "iterm2", program: "iTerm", bundle: "com.googlecode.iterm2",
		each: `repeat with w in windows
repeat with t in tabs of w
repeat with p in sessions of t
%s
end repeat
end repeat
end repeat`,
		front: "frontmost and (id of p) is (id of current session of current window)",
		title: "name of p",
		text:  "text of p",
		focus: "select p\nselect t\nselect w", // the window last: that changes the indexes by which p and t are known
	}
}
