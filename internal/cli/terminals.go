package cli

import (
	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/monitor"
	"github.com/flocktop/flocktop/internal/wire"
)

func terminalsCommand(env *Env) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "terminals",
		Short: "Print every tmux server, session, window and pane, with its agent",
		Args:  noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			m, s, err := env.open()
			if err != nil {
				return err
			}
			defer m.Close()
			b, err := m.Snapshot(command.Context(), monitor.Query{Haste: monitor.SessionsOnly})
			if err != nil {
				return err
			}
			servers, err := env.control(s).TerminalTree(command.Context())
			if err != nil {
				return err
			}
			defer env.remarkProblems(b)
			if asJSON {
				return wire.Write(env.Stdout, wire.FromTerminals(servers, b), env.Interactive)
			}
			if len(servers) == 0 {
				env.remark("no tmux server is running")
			}
			return display.Terminals(env.Stdout, servers, b, env.display())
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
