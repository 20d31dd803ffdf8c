package connect

import (
	"context"
	"net/url"

	records "github.com/safegh/safegh/internal/record"
)

// LogPath is where, on [InfoHost], a broker gives a client one of its own writes. The entry's ID follows.
const LogPath = "/log/"

// Logged returns what the broker at socket keeps of one of this user's writes.
func Logged(ctx context.Context, socket, id string) (*records.Logged, error) {
	var logged records.Logged
	if err := (Question{Path: LogPath + url.PathEscape(id)}).Ask(ctx, socket, &logged); err != nil {
		return nil, err
	}
	if logged.Entry.ID == "" {
		return nil, records.NoEntry(id)
	}
	return &logged, nil
}
