package leftover

import (
	"cmp"
	"slices"

	"github.com/flocktop/flocktop/internal/proc"
)

// Plan follows some trees while they are being ended. A member stays in it after its
// parent has died, though nothing else would tell whose it is, and what they spawn joins it.
type Plan struct {
	doomed map[proc.ID]bool
	// ofLive means that the trees are a live session's children, so that being in use is no protection.
	ofLive bool

	// A process that is born after all of these, in one of these groups or with one of these marks, comes from the trees.
	youngest uint64
	groups   map[int]bool
	origins  map[Origin]bool
}

// NewPlan freezes the trees below some roots, which are in leftovers or, if ofLive, a session's.
func NewPlan(a *Attribution, roots []*proc.Process, ofLive bool) *Plan {
	plan := &Plan{doomed: map[proc.ID]bool{}, ofLive: ofLive, groups: map[int]bool{}, origins: map[Origin]bool{}}
	for _, root := range roots {
		plan.doom(a, root)
	}
	all := a.world.Procs.All()
	for _, p := range all {
		if plan.youngest = max(plan.youngest, p.Start); plan.doomed[p.ID] {
			plan.groups[p.Group] = p.Group > 1
			if tree := a.trees[p]; tree != nil && tree.Owner == nil && tree.Session != "" {
				plan.origins[Origin{Agent: tree.Agent, Session: tree.Session}] = true
			}
		}
	}
	// What these share with a process that is to live proves nothing.
	for _, p := range all {
		if !plan.doomed[p.ID] && !p.Defunct {
			delete(plan.groups, p.Group)
			if tree := a.trees[p]; tree != nil {
				delete(plan.origins, Origin{Agent: tree.Agent, Session: tree.Session})
			}
		}
	}
	return plan
}

func (plan *Plan) doom(a *Attribution, p *proc.Process) {
	if plan.spares(a, p) {
		return
	}
	plan.doomed[p.ID] = true
	for _, child := range p.Children() {
		plan.doom(a, child)
	}
}

func (plan *Plan) spares(a *Attribution, p *proc.Process) bool {
	if a.Protected(p) != "" {
		return true
	}
	// Once a root has died, what was below it may be in no tree, and so has not been judged.
	v, _ := a.world.judge(p)
	return !plan.ofLive && (a.inUse[p] || v.Owner != nil)
}

// Next returns the processes to signal, as of a new scan, the deepest first. One that has come into use is left out.
func (plan *Plan) Next(a *Attribution) []*proc.Process {
	all := a.world.Procs.All()
	for _, p := range all {
		if plan.doomed[p.ID] || plan.spawned(a, p) {
			plan.doom(a, p)
		}
	}
	var next []*proc.Process
	depth := map[*proc.Process]int{}
	for _, p := range all {
		if plan.doomed[p.ID] && !p.Defunct && !plan.spares(a, p) {
			next = append(next, p)
			for range p.Ancestors() {
				depth[p]++
			}
		}
	}
	slices.SortStableFunc(next, func(x, y *proc.Process) int { return cmp.Compare(depth[y], depth[x]) })
	return next
}

func (plan *Plan) spawned(a *Attribution, p *proc.Process) bool {
	if p.Start < plan.youngest {
		return false
	}
	tree := a.trees[p]
	return plan.groups[p.Group] || tree != nil && tree.Doubt == "" && plan.origins[Origin{Agent: tree.Agent, Session: tree.Session}]
}
