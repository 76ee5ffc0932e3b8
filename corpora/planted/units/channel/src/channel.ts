export type Listener<Message> = (message: Message) => void;

interface Subscription<Message> {
  listener: Listener<Message>;
  isOnce: boolean;
  isSpent: boolean;
}

export class Channel<Message> {
  readonly #subscriptions: Subscription<Message>[] = [];

  subscribe(listener: Listener<Message>): () => void {
    return this.#add({ listener, isOnce: false, isSpent: false });
  }

  once(listener: Listener<Message>): () => void {
    return this.#add({ listener, isOnce: true, isSpent: false });
  }

  publish(message: Message): number {
    const errors: unknown[] = [];
    let called = 0;
    for (const subscription of [...this.#subscriptions]) {
      if (subscription.isSpent) continue;
      if (subscription.isOnce) {
        subscription.isSpent = true;
        this.#drop(subscription);
      }
      called++;
      try {
        subscription.listener(message);
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
    return called;
  }

  #add(subscription: Subscription<Message>): () => void {
    this.#subscriptions.push(subscription);
    return () => this.#drop(subscription);
  }

  #drop(subscription: Subscription<Message>): void {
    const index = this.#subscriptions.indexOf(subscription);
    if (index >= 0) this.#subscriptions.splice(index, 1);
  }
}
