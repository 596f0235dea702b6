// Following the jobs that download and convert models. One job may prepare several in turn.

import { isActive, watchJob } from "./jobs.js";

export const isPreparing = ({ ready, job }) => !ready && isActive(job);

/**
 * Watch the jobs of those entries of GET /api/models that are being prepared. `onProgress(job)`
 * gets every state, and `onChange()` is awaited whenever one of the models may have become ready.
 */
export function watchPreparing(models, { onProgress, onChange, signal }) {
  const ids = new Set(models.filter(isPreparing).map(({ job }) => job.id));
  const watch = (id) => {
    const own = models.filter(({ job }) => job?.id === id);
    const countDone = ({ progress }) => Math.floor(progress * own.length);
    let done = countDone(own[0].job);
    const update = async (job) => {
      onProgress(job);
      if (isActive(job) && countDone(job) === done) return;
      done = countDone(job);
      await onChange();
    };
    return watchJob(id, update, signal);
  };
  return Promise.all(Array.from(ids, watch));
}
