// A command for the reader to run, with a button that copies it.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

export function Command({ text }: { text: string }): JSX.Element {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(text);
    } catch {
      // A page from a plain HTTP server has no clipboard, so the reader copies the selection.
      if (code.current) getSelection()?.selectAllChildren(code.current);
    }
  };
  return (
    <div class="command">
      <code ref={code}>{text}</code>
      <button type="button" onClick={copy} aria-live="polite">
        {copied === text ? "Copied" : "Copy"}
      </button>
    </div>
  );
}
