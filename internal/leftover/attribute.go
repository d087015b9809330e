package leftover

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// Attribution gives each process at most one owner.
type Attribution struct {
	// Detached are the trees that belong to a live session without being below it.
	Detached []*Tree
	// Leftovers are in the order of their pids.
	Leftovers []*Tree

	world     *World
	protected protection
	// inUse has whatever is below a live agent or in a detached tree.
	inUse map[*proc.Process]bool
	trees map[*proc.Process]*Tree
}

// Tree is a process with evidence, and those below it.
type Tree struct {
	Verdict
	Members []*proc.Process // the root first, and parents before their children
}

// Attribute tells whose each process is.
func Attribute(w *World) *Attribution {
	a := &Attribution{world: w, protected: w.protect(), inUse: map[*proc.Process]bool{}, trees: map[*proc.Process]*Tree{}}
	for p := range w.Agents {
		a.use(p)
	}
	for _, s := range w.Sessions {
		for _, top := range s.Tops {
			a.use(top)
		}
	}
	var unmarked []*proc.Process
	for _, p := range w.Procs.All() {
		if p.Parent() == nil {
			unmarked = a.visit(p, unmarked)
		}
	}
	a.byGroup(unmarked)
	a.doubtHandedDown()
	slices.SortFunc(a.Leftovers, func(x, y *Tree) int { return cmp.Compare(x.Members[0].PID, y.Members[0].PID) })
	return a
}

func (a *Attribution) use(p *proc.Process) {
	if !a.inUse[p] {
		a.inUse[p] = true
		for _, child := range p.Children() {
			a.use(child)
		}
	}
}

// visit looks for roots at and below a process, and returns the orphans that have no evidence.
func (a *Attribution) visit(p *proc.Process, unmarked []*proc.Process) []*proc.Process {
	if a.inUse[p] {
		return unmarked
	}
	if a.eligible(p) && (p.Parent() != nil || p.Parentless()) {
		switch v, found := a.world.judge(p); {
		case found && p.Mine() && a.plant(p, v):
			return unmarked
		case !found && isAdopted(p) && !a.world.Clue(p).Unread:
			unmarked = append(unmarked, p)
		}
	}
	for _, child := range p.Children() {
		unmarked = a.visit(child, unmarked)
	}
	return unmarked
}

func (a *Attribution) eligible(p *proc.Process) bool {
	return p.PID > 1 && !p.Defunct && a.protected[p] == ""
}

// plant makes a tree of a process, if it is an orphan and its verdict says anything.
func (a *Attribution) plant(root *proc.Process, v Verdict) bool {
	if v.Owner == nil && v.Reason == "" || !a.isOrphan(root, &v) || a.world.confined(root) != "" {
		return false
	}
	tree := &Tree{Verdict: v}
	a.grow(tree, root)
	if v.Owner != nil {
		a.use(root)
		a.Detached = append(a.Detached, tree)
		return true
	}
	for _, member := range tree.Members {
		tree.Doubt = cmp.Or(tree.Doubt, a.doubtAbout(member, root))
	}
	a.Leftovers = append(a.Leftovers, tree)
	return true
}

func (a *Attribution) grow(tree *Tree, p *proc.Process) {
	tree.Members, a.trees[p] = append(tree.Members, p), tree
	for _, child := range p.Children() {
		if a.protected[child] != "" || a.inUse[child] || !child.Mine() {
			continue
		}
		// What it carries beats where it sits: a live session may have had a dead one's daemon start it.
		if v, found := a.world.judge(child); found && v.Owner != nil && tree.Owner == nil {
			a.use(child)
			tree.Doubt = cmp.Or(tree.Doubt, fmt.Sprintf("a live session uses its process %d", child.PID))
			continue
		}
		a.grow(tree, child)
	}
}

func (a *Attribution) doubtAbout(member, root *proc.Process) string {
	switch kind := sharedAs(member); {
	case kind == "":
		return ""
	case member == root:
		return "it is " + kind + ", which others may be using"
	default:
		return fmt.Sprintf("it runs %s (pid %d), which others may be using", kind, member.PID)
	}
}

// isAdopted reports whether a process's parent is certain not to be the one that started it.
// A child is born in its parent's session, and can leave that only for one of its own.
func isAdopted(p *proc.Process) bool {
	parent := p.Parent()
	return parent != nil && !p.FixedParent && (isReaper(parent) || p.Session != parent.Session && p.Session != p.PID && parent.Session != parent.PID)
}

// isOrphan reports whether whoever started a process is gone. The kernel does
// not say which processes adopt orphans, so an unknown parent is judged by its looks.
func (a *Attribution) isOrphan(p *proc.Process, v *Verdict) bool {
	parent := p.Parent()
	switch {
	case p.FixedParent:
		return parent == nil
	case isReaper(parent):
		return true
	case a.trees[parent] != nil:
		return false
	}
	if above, found := a.world.judge(parent); found && !above.weak && !v.weak {
		return false // its parent is of a session too, and is in use or cannot be judged
	}
	if v.seen || isAdopted(p) {
		return true
	}
	// A parent that lacks the marks did not hand them down, unless it starts programs for others.
	mayBeTheStarter := proc.IsShell(parent.Name) || sharedAs(parent) != "" || p.TTY != ""
	if v.weak || mayBeTheStarter || !parent.Mine() || a.world.Clue(parent).Unread || a.world.Clue(parent).Hidden {
		return false
	}
	// Or unless it is the agent itself, under a name that we do not know. Only a mark with a pid rules that out.
	if !slices.ContainsFunc(a.world.Clue(p).Marks, func(m Mark) bool { return m.Agent == v.Agent && m.PID > 0 }) {
		v.Doubt = cmp.Or(v.Doubt, fmt.Sprintf("its parent %d may be the agent, under another name", parent.PID))
	}
	return true
}

// byGroup offers the orphans that share a process group with a leftover, and with nothing that is in use.
func (a *Attribution) byGroup(unmarked []*proc.Process) {
	groups := map[int]*Tree{}
	for _, tree := range a.Leftovers {
		for _, member := range tree.Members {
			groups[member.Group] = tree
		}
	}
	for _, p := range a.world.Procs.All() {
		if a.inUse[p] || a.protected[p] != "" {
			delete(groups, p.Group)
		}
	}
	for _, p := range unmarked {
		if kin := groups[p.Group]; kin != nil && p.Group > 1 && !slices.ContainsFunc(p.Children(), a.hasTreeBelow) {
			a.plant(p, Verdict{
				Reason: cmp.Or(kin.Reason, board.SessionEnded), Agent: kin.Agent, Session: kin.Session, weak: true,
				Evidence: fmt.Sprintf("it is in the process group of the leftover %d", kin.Members[0].PID),
				Doubt:    "only its process group tells, and a script can put unrelated jobs in one",
			})
		}
	}
}

func (a *Attribution) hasTreeBelow(p *proc.Process) bool {
	return a.trees[p] != nil || slices.ContainsFunc(p.Children(), a.hasTreeBelow)
}

// TreeOf returns the leftover or the detached tree that a process is in, or nil.
func (a *Attribution) TreeOf(p *proc.Process) *Tree { return a.trees[p] }

// Protected says why a process is never signalled, or "".
func (a *Attribution) Protected(p *proc.Process) string {
	if !p.Mine() {
		return "it is another user's"
	}
	return a.protected[p]
}
