import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useAction } from "../data/resource";
import { Failure } from "./panels";

interface Props {
  title: string;
  verb: string;
  onSubmit(form: FormData): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

export function submitOnCtrlEnter(event: JSX.TargetedKeyboardEvent<HTMLFormElement>): void {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
}

/** A field's text, or nothing if it is blank. */
export function textOf(form: FormData, name: string): string | undefined {
  return String(form.get(name) ?? "").trim() || undefined;
}

export function Choice({
  children,
  ...field
}: {
  name: string;
  value?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <label class="choice">
      <input type="checkbox" {...field} />
      <span>{children}</span>
    </label>
  );
}

export function FormDialog({ title, verb, onSubmit, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const { isBusy, error, act } = useAction();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();
  const submit = (event: JSX.TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    void act(() => onSubmit(form).then(close));
  };
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form onSubmit={submit} onKeyDown={submitOnCtrlEnter}>
        <h2>{title}</h2>
        {children}
        <Failure message={error} />
        <footer>
          <button type="button" onClick={close}>
            Close
          </button>
          <button type="submit" class="primary" aria-busy={isBusy}>
            {verb}
          </button>
        </footer>
      </form>
    </dialog>
  );
}
