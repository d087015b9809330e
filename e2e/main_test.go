package e2e

import (
	"testing"

	"github.com/flocktop/flocktop/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
