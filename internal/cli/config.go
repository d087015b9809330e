package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/files"
	"github.com/flocktop/flocktop/internal/text"
	"github.com/flocktop/flocktop/internal/wire"
)

type configOptions struct {
	json, path, defaults bool
}

// configReport is what `config --json` prints.
type configReport struct {
	Schema   int           `json:"schema"`
	Path     string        `json:"path"`
	Exists   bool          `json:"exists"`
	Settings config.Config `json:"settings"`
}

func configCommand(env *Env) *cobra.Command {
	var o configOptions
	command := &cobra.Command{
		Use:     "config",
		Short:   "Check config.toml, and print the settings in force",
		Example: `  $EDITOR "$(flocktop config --path)"`,
		Args:    noArguments,
		RunE:    func(*cobra.Command, []string) error { return o.run(env) },
	}
	command.Flags().BoolVar(&o.json, "json", false, "print JSON")
	command.Flags().BoolVar(&o.path, "path", false, "print only the file's path")
	command.Flags().BoolVar(&o.defaults, "defaults", false, "print the settings as they are without a file")
	return command
}

func (o *configOptions) run(env *Env) error {
	s, err := env.setup()
	// The path and the defaults are what one needs to mend a mistake.
	if err != nil && (s.home == "" || !o.path && !o.defaults) {
		return err
	}
	if o.defaults {
		s.config = config.Defaults(choices())
	}
	path := config.Path(s.dirs.Config)
	exists := files.NewTracker().Exists(path)
	switch {
	case o.json:
		return wire.Write(env.Stdout, configReport{wire.Schema, text.Name(path), exists, s.config}, env.Interactive)
	case o.path:
		_, err = fmt.Fprintln(env.Stdout, path)
	case exists && !o.defaults:
		_, err = fmt.Fprintf(env.Stdout, "# %s\n\n%s", text.Name(path), s.config.TOML(choices()))
	default:
		_, err = fmt.Fprintf(env.Stdout, "# The defaults. To change one, save it in %s\n\n%s", text.Name(path), s.config.TOML(choices()))
	}
	return err
}
