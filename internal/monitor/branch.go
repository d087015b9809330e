package monitor

import (
	"path/filepath"
	"strings"

	"github.com/flocktop/flocktop/internal/files"
)

// branchOf returns the git branch that is checked out in a folder, or "". An
// agent's record names the branch only as of its last message.
func (p *pass) branchOf(folder string) string {
	branch, known := p.branches[folder]
	if !known && filepath.IsAbs(folder) {
		branch = readBranch(p.files, folder)
		p.branches[folder] = branch
	}
	return branch
}

func readBranch(tracker *files.Tracker, folder string) string {
	if !tracker.Exists(folder) {
		return ""
	}
	for !tracker.Exists(filepath.Join(folder, ".git")) {
		if folder == filepath.Dir(folder) {
			return ""
		}
		folder = filepath.Dir(folder)
	}
	head, err := files.Read(filepath.Join(folder, ".git", "HEAD"))
	if err != nil {
		// In a worktree or a submodule, .git is a file that names the real one.
		pointer, _ := files.Read(filepath.Join(folder, ".git"))
		gitDir, ok := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
		if !ok {
			return ""
		}
		if !filepath.IsAbs(gitDir) {
			gitDir = filepath.Join(folder, gitDir)
		}
		head, _ = files.Read(filepath.Join(gitDir, "HEAD"))
	}
	branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !ok || branch == ".invalid" { // what a repository that uses reftables keeps there
		return ""
	}
	return branch
}
