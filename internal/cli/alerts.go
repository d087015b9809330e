package cli

import "github.com/spf13/cobra"

func alertCommands(env *Env) []*cobra.Command { return []*cobra.Command{watchCommand(env)} }
