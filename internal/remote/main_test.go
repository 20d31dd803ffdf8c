package remote_test

import (
	"testing"

	"github.com/safegh/safegh/internal/dev/scenario"
)

func TestMain(m *testing.M) { scenario.Main(m) }
