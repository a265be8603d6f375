package app

import (
	"context"

	"dqsweep/internal/checks"
	"dqsweep/internal/sheet"
	"dqsweep/internal/suggest"
)

func (a *App) readSheet(context.Context) (sheet.Sheet, error) {
	if a.Sheet == "" {
		return nil, nil
	}
	documented, err := sheet.Read(a.Sheet)
	if err != nil {
		return nil, suggest.Mistakef("read the sheet: %w", err)
	}
	return documented, nil
}

func (a *App) readCustomChecks(context.Context) ([]checks.Custom, error) {
	customs, err := sheet.ReadCustom(a.ChecksSheet)
	if err != nil {
		return nil, suggest.Mistakef("read the sheet of custom checks: %w", err)
	}
	return customs, nil
}
