/** The latest answers to questions whose answer never changes. A failure is not remembered. */
export class Recent<Answer> {
  readonly #answers = new Map<string, Promise<Answer>>();
  readonly #capacity: number;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  peek(question: string): Promise<Answer> | undefined {
    return this.#answers.get(question);
  }

  get(question: string, ask: () => Promise<Answer>): Promise<Answer> {
    const known = this.peek(question);
    if (known) return known;
    const answer = ask();
    answer.catch(() => this.#answers.delete(question));
    this.#answers.set(question, answer);
    const [oldest = question] = this.#answers.keys();
    if (this.#answers.size > this.#capacity) this.#answers.delete(oldest);
    return answer;
  }
}
