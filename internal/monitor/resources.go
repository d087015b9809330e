package monitor

import (
	"cmp"
	"slices"
	"strings"

	"github.com/flocktop/flocktop/internal/agent"
	"github.com/flocktop/flocktop/internal/board"
	"github.com/flocktop/flocktop/internal/proc"
)

// maxCommand is how much of a command line is kept, in bytes.
const maxCommand = 1000

// measure gives each row its processes, with their CPU, memory and ports, and its parent.
func (p *pass) measure(rows []*row) {
	// A process has one owner: a session that another started is a tree of its own.
	owners := map[*proc.Process]*row{}
	for _, r := range rows {
		for _, root := range r.tops() {
			owners[root] = r
		}
	}
	trees := make([][]*proc.Process, len(rows))
	var all []*proc.Process
	for i, r := range rows {
		for _, root := range r.tops() {
			trees[i] = p.appendTree(trees[i], root, owners)
		}
		for _, detached := range p.owners.detached[r.ID] {
			trees[i] = append(trees[i], detached.Members...)
		}
		if all = append(all, trees[i]...); r.live != nil {
			p.remember(r.live, r.host(), trees[i])
		}
	}
	if p.owners.Attribution != nil {
		for _, tree := range p.owners.Leftovers {
			all = append(all, tree.Members...)
		}
	}
	for _, process := range all {
		process.Follow()
	}
	if p.depth > glance {
		p.sampleCPU(all)
		var err error
		if p.ports, err = p.procs.Ports(all); err != nil {
			p.problem("processes", err.Error())
		}
	}
	for i, r := range rows {
		p.total(r, trees[i])
		r.Parent = p.parentOf(r, owners)
	}
}

// host is the agent's process that stands for the row: a command below a shared daemon does not.
func (r *row) host() *proc.Process {
	if leader := r.leader(); leader == r.Process || r.OpenedAt.IsZero() {
		return leader
	}
	return nil
}

func (r *row) tops() []*proc.Process {
	if r.Process == nil {
		return r.Roots
	}
	return append([]*proc.Process{r.Process}, r.Roots...)
}

func (p *pass) appendTree(tree []*proc.Process, root *proc.Process, owners map[*proc.Process]*row) []*proc.Process {
	tree = append(tree, root)
	for _, child := range root.Children() {
		if owners[child] == nil && p.roles[child] != agent.Shared {
			tree = p.appendTree(tree, child, owners)
		}
	}
	return tree
}

// parentOf returns the session that started this one. A shared daemon on the
// way up hides it: the daemon's own parent merely happened to come first.
func (p *pass) parentOf(r *row, owners map[*proc.Process]*row) string {
	if r.Process == nil {
		return ""
	}
	for above := range r.Process.Ancestors() {
		if owner := owners[above]; owner != nil && owner != r {
			return owner.ID
		}
		if p.roles[above] == agent.Shared {
			break
		}
	}
	return ""
}

func (p *pass) total(r *row, tree []*proc.Process) {
	r.Processes, r.Ports = []board.Process{}, []int{}
	if len(tree) == 0 {
		return
	}
	var (
		rss int64
		cpu *float64
	)
	for _, process := range tree {
		ports, percent := p.ports[process.ID], p.meter.percentOf(process.ID)
		if rss += process.Resident(); percent != nil {
			cpu = new(*percent + valueOf(cpu))
		}
		if process != r.Process || !r.PrivatePorts {
			r.Ports = append(r.Ports, ports...)
		}
		if process != r.Process {
			r.Processes = append(r.Processes, p.describe(r.agent, process))
		}
	}
	slices.Sort(r.Ports)
	r.RSSBytes, r.CPUPercent, r.Ports = &rss, cpu, slices.Compact(r.Ports)
	if len(r.Ports) == 0 && p.ports[tree[0].ID] == nil {
		r.Ports = nil
	}
}

func (m *Monitor) describe(a agent.Agent, process *proc.Process) board.Process {
	described := board.Process{
		PID: process.PID, PPID: process.PPID, Start: process.Start, StartedAt: process.StartedAt, Command: m.commandOf(a, process),
		CPUPercent: m.meter.percentOf(process.ID), RSSBytes: process.Resident(), Ports: m.ports[process.ID], Defunct: process.Defunct,
	}
	if m.owners.Attribution != nil {
		if tree := m.owners.TreeOf(process); tree != nil && tree.Owner != nil && tree.Members[0] == process {
			described.Evidence = tree.Evidence
		}
	}
	return described
}

func valueOf(number *float64) float64 {
	if number == nil {
		return 0
	}
	return *number
}

func (m *Monitor) commandOf(a agent.Agent, process *proc.Process) string {
	args := process.Args()
	command := strings.Join(args, " ")
	if describer, ok := a.(agent.Describer); ok {
		command = cmp.Or(describer.Describe(args), command)
	}
	return m.safe.Line(cmp.Or(command, process.Name), maxCommand)
}
