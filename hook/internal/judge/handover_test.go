package judge

import (
	"reflect"
	"testing"
)

func TestTheSmallProgramHasEveryLookup(t *testing.T) {
	lookups := reflect.ValueOf(leanLookups(func() {}))
	for i := range lookups.NumField() {
		if lookups.Field(i).IsZero() {
			t.Errorf("%s is neither cheap nor handed over", lookups.Type().Field(i).Name)
		}
	}
}
