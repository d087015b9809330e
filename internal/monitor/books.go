package monitor

import (
	"context"

	"github.com/flocktop/flocktop/internal/agent"
)

// AccountantHomes returns the home folders of the agents that record their usage, by name.
// It reads the process table, and no session. If that cannot be read, it returns
// the homes that are known without it.
func (m *Monitor) AccountantHomes(ctx context.Context) map[string][]string {
	p := m.newPass(ctx, thorough)
	if _, err := p.census(); err != nil {
		p.members = make([][]agent.Member, len(p.Agents))
	}
	homes := map[string][]string{}
	for i, a := range p.Agents {
		if accountant, ok := a.(agent.Accountant); ok {
			homes[a.Name()] = accountant.Homes(p.viewFor(i))
		}
	}
	p.members = nil // it has made no board, so there is nothing for Close to save
	return homes
}
