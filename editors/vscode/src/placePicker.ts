/** A picker of places in the code. It keeps the given order, previews, jumps on Enter and restores on Escape. */
import * as vscode from "vscode";
import { Preview } from "./preview";
import type { Import, Location } from "./protocol";
import { plain } from "./text";
import { toLocation } from "./workspace";

/** Without a location, a row only says something. */
export interface Row {
  icon: string;
  label: string;
  description?: string;
  detail?: string;
  location?: Location;
  lines?: [first: number, last: number];
}

type Item = vscode.QuickPickItem & { row: Row };

export function importRow({ from, to, line, kind, location }: Import): Row {
  const description = kind === "import" ? `→ ${to}` : `→ ${to} (${kind})`;
  return { icon: "arrow-right", label: `${from}:${line}`, description, location };
}

export class PlacePicker {
  readonly input = vscode.window.createQuickPick<Item>();
  /** Enter on the first row waits for this, so that fast typing never picks the answer to an earlier question. */
  settled: Promise<unknown> = Promise.resolve();

  constructor(
    title: string,
    private readonly options: { filters: boolean; viewColumn?: vscode.ViewColumn },
  ) {
    this.input.title = title;
    this.input.matchOnDescription = this.input.matchOnDetail = options.filters;
    Object.assign(this.input, { sortByLabel: false }); // honoured, though missing from the typings
  }

  setRows(rows: Row[]): void {
    this.input.items = rows.map((row) => ({
      row,
      iconPath: new vscode.ThemeIcon(row.icon),
      label: plain(row.label),
      description: row.description && plain(row.description),
      detail: row.detail && plain(row.detail),
      alwaysShow: !this.options.filters,
    }));
  }

  /** Resolves with the chosen row, if any, when the picker has closed. */
  async run(): Promise<Row | undefined> {
    const { input } = this;
    const preview = new Preview(this.options.viewColumn);
    const previewing = input.onDidChangeActive(([item]) => {
      if (!item?.row.location) return;
      const location = toLocation(item.row.location);
      const lines = item.row.lines;
      preview.show(location, lines ? new vscode.Range(lines[0] - 1, 0, lines[1] - 1, 0) : location.range);
    });
    const chosen = await new Promise<Row | undefined>((resolve) => {
      input.onDidAccept(async () => {
        const picked = input.selectedItems[0];
        const isDeliberate = picked !== undefined && input.items.indexOf(picked) > 0;
        if (!isDeliberate) await this.settled;
        const row = (isDeliberate ? picked : input.items[0])?.row;
        if (row?.location) resolve(row);
      });
      input.onDidHide(() => resolve(undefined));
      input.show();
    });
    previewing.dispose();
    // Closing first would hand the focus back to a diagram, which takes it late, even from the opened file.
    await preview.end(chosen?.location && toLocation(chosen.location)).finally(() => input.dispose());
    return chosen;
  }
}

export async function pickPlace(title: string, rows: Row[], viewColumn?: vscode.ViewColumn): Promise<void> {
  const picker = new PlacePicker(title, { filters: true, viewColumn });
  picker.input.placeholder = "Type to filter";
  picker.setRows(rows);
  await picker.run();
}
