package cli

import (
	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/control"
)

func takeOverCommand(env *Env) *cobra.Command {
	return &cobra.Command{
		Use: control.TakeOverVerb + " SOCKET", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return control.TakeOver(command.Context(), args[0], env.Become)
		},
	}
}
