package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/flocktop/flocktop/internal/config"
	"github.com/flocktop/flocktop/internal/display"
	"github.com/flocktop/flocktop/internal/lang"
)

// style is the language and theme of one run.
type style struct {
	language languageFlag
	// forPeople means that a command has begun, and that no program is to read its output.
	forPeople bool
	theme     display.Theme
}

// languageFlag is the value of --lang.
type languageFlag string

func (f *languageFlag) String() string { return string(*f) }
func (*languageFlag) Type() string     { return "string" }

func (f *languageFlag) Set(value string) error {
	*f = languageFlag(value)
	return lang.Check(value)
}

// printsForPrograms reports whether a command was asked for JSON, CSV or the like.
func printsForPrograms(command *cobra.Command) bool {
	value := func(name string) string {
		if flag := command.Flags().Lookup(name); flag != nil {
			return flag.Value.String()
		}
		return ""
	}
	return value("json") == "true" || value("csv") == "true" || cmp.Or(value("format"), "table") != "table"
}

// adopt sets the theme and the language from the flag, the settings and the locale, in that order.
func (env *Env) adopt(settings *config.Config) {
	name := settings.Board.Theme
	env.style.theme = display.Theme{Name: name, Colors: settings.Colors, ASCII: name == display.ASCIITheme || lang.OtherCharset(env.Getenv)}
	language := lang.English
	if env.style.forPeople && !env.style.theme.ASCII {
		language = lang.Choose(cmp.Or(string(env.style.language), settings.Language), env.localeVariable)
	}
	lang.Use(language)
}

// localeVariable has the system's own language stand in for the last of the variables.
func (env *Env) localeVariable(name string) string {
	if value := env.Getenv(name); value != "" || name != "LANGUAGE" || env.Locale == nil {
		return value
	}
	return env.Locale()
}
