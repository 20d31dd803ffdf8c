package write

import "slices"

// Confides reports whether the write hands GitHub a credential in the clear, such as a webhook's secret.
func (w *Write) Confides() (found bool) {
	isClear := func(field string) bool {
		return field != "encrypted_value" && slices.Contains(confidentialFields, field)
	}
	for _, a := range w.Actions {
		for field := range a.Inputs {
			found = found || isClear(field)
		}
	}
	_ = EachValue(w.Body, func(key, _ string, _ int) { found = found || isClear(key) }) // it need not be JSON
	return found
}
