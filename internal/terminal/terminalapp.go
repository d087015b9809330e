package terminal

// terminalApp is Apple's Terminal. It is not typed into, as it adds Return to all text.
func terminalApp() Host {
	return &scripted{
		kind: "terminal-app", program: "Terminal", bundle: "com.apple.Terminal",
		each: `repeat with w in windows
repeat with n from 1 to count of tabs of w
set p to tab n of w
%s
end repeat
end repeat`,
		front: "frontmost and (frontmost of w) and (selected of p)",
		title: "custom title of p",
		text:  "contents of tab n of w", // "contents of p" would be p itself
		focus: "set selected of p to true\nset miniaturized of w to false\nset frontmost of w to true",
	}
}
